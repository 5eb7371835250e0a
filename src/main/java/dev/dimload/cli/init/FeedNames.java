package dev.dimload.cli.init;

import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.value.Names;
import org.apache.commons.lang3.StringUtils;

/** Names a new feed. */
public final class FeedNames {
    /** FEED_sk must fit the 63 bytes of a PostgreSQL name. */
    private static final int MAX_LENGTH = 60;

    private static final String DATE_AND_TIME =
            "(?<!\\d)(19|20)\\d\\d([-_.]?\\d\\d){1,2}([-_ .T]?\\d\\d([-_:.h]?\\d\\d){1,2}Z?)?(?!\\d)"
                    + "|(?<!\\d)(\\d\\d[-_.]){2}(19|20)\\d\\d(?!\\d)";

    private FeedNames() {}

    public static String ofFile(String file) {
        return of(file, file.replaceFirst("(?i)(\\.[a-z]\\w{0,3})?(\\.gz)?$", ""));
    }

    public static String ofTable(String table) {
        return of(table, Names.snake(table).replaceFirst("^dim_(?=\\p{L})", ""));
    }

    public static void check(String name) {
        if (!name.matches("[a-z][a-z0-9_]*") || name.length() > MAX_LENGTH) {
            throw new WrongSetup("--name " + MessageText.value(name) + " will not do: use up to " + MAX_LENGTH
                    + " lower-case letters, digits and _, with a letter first");
        }
    }

    private static String of(String original, String stem) {
        String name = Names.snake(StringUtils.stripAccents(stem.replaceAll(DATE_AND_TIME, " ")))
                .replaceFirst("^[\\d_]+", "");
        if (!name.matches("[a-z][a-z0-9_]*")) {
            throw new WrongSetup(
                    "no feed name can be made of " + MessageText.value(original) + "; give one with --name");
        }
        return StringUtils.truncate(name, MAX_LENGTH);
    }
}
