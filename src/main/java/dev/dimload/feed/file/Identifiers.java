package dev.dimload.feed.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.feed.TableName;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of tables and columns, as far as PostgreSQL can hold them. */
final class Identifiers {
    private static final int MAX_BYTES = 63;
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^\".:\\[\\]]++)";
    private static final Pattern TABLE = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    private Identifiers() {}

    /** PostgreSQL would cut a longer name short without a word. */
    static boolean check(String name, String shown, Setting at) {
        if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            at.problem("a name cannot be blank or hold a control character. Choose another.");
            return false;
        }
        if (name.getBytes(UTF_8).length > MAX_BYTES) {
            at.problem(shown + " is longer than the 63 bytes that PostgreSQL allows a name. Choose a shorter one.");
            return false;
        }
        return true;
    }

    static Optional<String> name(Setting setting) {
        return setting.text().filter(name -> check(name, setting.shown(), setting));
    }

    static Optional<TableName> table(Setting setting) {
        return setting.as(Identifiers::split, "a table name. Write NAME or SCHEMA.NAME, with or without double quotes.")
                .filter(table -> check(table.name(), setting.shown(), setting))
                .filter(table -> table.schema() == null || usableSchema(table.schema(), setting));
    }

    /** Equal for two names that may well mean one table. */
    static TableName identity(TableName table) {
        return new TableName(lower(table.schema() == null ? "public" : table.schema()), lower(table.name()));
    }

    static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static boolean usableSchema(String schema, Setting setting) {
        if (lower(schema).equals("dimload")) {
            setting.problem("the schema dimload holds dimload's own tables. Choose another.");
            return false;
        }
        return check(schema, setting.shown(), setting);
    }

    private static Optional<TableName> split(String text) {
        Matcher parts = TABLE.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String schema = parts.group(1);
        return Optional.of(new TableName(schema == null ? null : unquoted(schema), unquoted(parts.group(2))));
    }

    private static String unquoted(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part.strip();
    }
}
