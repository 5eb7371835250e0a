package dev.dimload.feed;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stops the clock in a user's SQL, so that it gives the same whenever it runs. */
public final class SqlClock {
    private static final Pattern CLOCK = Pattern.compile(
            "(?:pg_catalog\\s*\\.\\s*)?(?<function>now|transaction_timestamp|statement_timestamp)\\s*\\(\\s*\\)"
                    + "|(?<word>current_date|(?:current_|local)time(?:stamp)?)(?![\\p{L}\\w$])(?<precision>\\s*\\(\\s*\\d+\\s*\\))?",
            Pattern.CASE_INSENSITIVE);
    private static final Map<String, String> TYPES = Map.of(
            "current_date", "date", "current_time", "timetz", "localtime", "time", "localtimestamp", "timestamp");

    private SqlClock() {}

    /** The same SQL with this time for {@code now()}, {@code current_date} and their like, and in {@code age} of one value. */
    public static String stopAt(String sql, Instant time) {
        List<MatchResult> tokens = SqlText.tokens(sql);
        List<String> words = tokens.stream()
                .map(token -> token.group().toLowerCase(Locale.ROOT))
                .toList();
        List<Integer> tables = SqlText.placesOfTables(words);
        StringBuilder stopped = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < tokens.size(); i++) {
            if (i > 0 && Set.of(".", "as").contains(words.get(i - 1))) {
                continue;
            }
            Matcher clock = CLOCK.matcher(sql).region(tokens.get(i).start(), sql.length());
            if (clock.lookingAt()) {
                stopped.append(sql, copied, clock.start()).append(reading(clock, time, tables.contains(i)));
                copied = clock.end();
            } else if (words.get(i).equals("age") && hasOneArgument(words.subList(i + 1, words.size()))) {
                stopped.append(sql, copied, tokens.get(i + 1).end())
                        .append(cast(time, "date"))
                        .append(", ");
                copied = tokens.get(i + 1).end();
            }
        }
        return stopped.append(sql, copied, sql.length()).toString();
    }

    /** A subquery gives its column the function's name. Where a table stands, though, its alias would mean a whole row. */
    private static String reading(Matcher clock, Instant time, boolean standsForTable) {
        String name =
                Objects.toString(clock.group("function"), clock.group("word")).toLowerCase(Locale.ROOT);
        String value =
                cast(time, TYPES.getOrDefault(name, "timestamptz") + Objects.toString(clock.group("precision"), ""));
        return standsForTable ? value : "(select %s as \"%s\")".formatted(value, name);
    }

    private static String cast(Instant time, String type) {
        return "cast('%s'::timestamptz as %s)".formatted(time, type);
    }

    private static boolean hasOneArgument(List<String> afterName) {
        int depth = 0;
        for (String word : afterName) {
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
            if (depth <= 0 || (depth == 1 && word.equals(","))) {
                return depth == 0 && word.equals(")");
            }
        }
        return false;
    }
}
