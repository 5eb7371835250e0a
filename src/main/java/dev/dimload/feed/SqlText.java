package dev.dimload.feed;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * A user's SQL without its closing semicolon, cut at each {@code :since} that is outside strings, names and comments.
 *
 * @param single whether it is one statement
 */
public record SqlText(List<String> pieces, boolean single) {
    private static final Pattern TOKEN = Pattern.compile(
            String.join(
                    "|",
                    "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'",
                    "'[^']*+'",
                    "\"(?:[^\"]++|\"\")*+\"",
                    "`[^`]*+`",
                    "(\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$).*?\\1",
                    "--[^\\r\\n]*+",
                    "/\\*",
                    "::",
                    ":?[\\p{L}_][\\p{L}\\w$]*+",
                    "\\S"),
            Pattern.DOTALL);
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "table");
    private static final Set<String> AFTER_TABLES = Set.of(
            "select",
            "values",
            "with",
            "where",
            "group",
            "having",
            "window",
            "order",
            "limit",
            "union",
            "intersect",
            "except");
    private static final String SYNTAX_ERROR = "42601";

    public static SqlText of(String sql) {
        List<String> pieces = new ArrayList<>();
        int pieceStart = 0;
        int codeEnd = 0;
        boolean closed = false;
        boolean single = true;
        for (MatchResult token : tokens(sql)) {
            if (token.group().equals(";")) {
                closed = true;
            } else {
                single &= !closed;
                codeEnd = token.end();
                if (token.group().equalsIgnoreCase(":since")) {
                    pieces.add(sql.substring(pieceStart, token.start()));
                    pieceStart = codeEnd;
                }
            }
        }
        // Without a semicolon nothing is cut, so that the database sees a comment that was left open.
        pieces.add(sql.substring(pieceStart, closed ? codeEnd : sql.length()));
        return new SqlText(pieces, single);
    }

    /** The names that stand where a select takes a table. A few may be none, such as the name of a {@code with}. */
    public static List<TableName> tablesIn(String sql) {
        List<String> words = tokens(sql).stream().map(MatchResult::group).toList();
        List<TableName> tables = new ArrayList<>();
        for (int i : placesOfTables(words)) {
            boolean qualified = i + 2 < words.size() && words.get(i + 1).equals(".");
            TableName.parse(String.join("", words.subList(i, qualified ? i + 3 : i + 1)))
                    .ifPresent(tables::add);
        }
        return tables;
    }

    /** The words that stand before a bracket, as a function's name does, each as the server would take it. */
    public static List<String> callsIn(String sql) {
        List<String> words = tokens(sql).stream().map(MatchResult::group).toList();
        return IntStream.range(1, words.size())
                .filter(i -> words.get(i).equals("("))
                .mapToObj(i -> words.get(i - 1))
                .map(word -> word.startsWith("\"") ? StringUtils.unwrap(word, '"') : word.toLowerCase(Locale.ROOT))
                .toList();
    }

    /** The positions of the words at which a table, or a function in its place, begins. */
    static List<Integer> placesOfTables(List<String> words) {
        List<Integer> places = new ArrayList<>();
        // For each open bracket, whether a comma in it leads to another table.
        Deque<Boolean> listsTables = new ArrayDeque<>(List.of(false));
        boolean tableNext = false;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).toLowerCase(Locale.ROOT);
            if (word.equals("(")) {
                listsTables.push(tableNext);
            } else if (BEFORE_TABLE.contains(word) || AFTER_TABLES.contains(word)) {
                tableNext = BEFORE_TABLE.contains(word)
                        && (i == 0 || !words.get(i - 1).equalsIgnoreCase("distinct"));
                listsTables.pop();
                listsTables.push(tableNext);
            } else if (word.equals(")") && listsTables.size() > 1) {
                listsTables.pop();
                tableNext = false;
            } else if (tableNext && !word.equals("only") && !word.equals("lateral")) {
                places.add(i);
                tableNext = false;
            } else if (word.equals(",")) {
                tableNext = listsTables.element();
            }
        }
        return places;
    }

    /** All but the comments. */
    static List<MatchResult> tokens(String sql) {
        List<MatchResult> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(sql);
        for (int from = 0; token.find(from); ) {
            String text = token.group();
            from = text.equals("/*") ? commentEnd(sql, token.start()) : token.end();
            if (!text.equals("/*") && !text.startsWith("--")) {
                tokens.add(token.toMatchResult());
            }
        }
        return tokens;
    }

    /** The end of a block comment, which in PostgreSQL may hold other block comments. */
    private static int commentEnd(String sql, int start) {
        Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length());
        for (int depth = 0; mark.find(); ) {
            depth += mark.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return mark.end();
            }
        }
        return sql.length();
    }

    public int sinceCount() {
        return pieces.size() - 1;
    }

    /** Like {@link #withSince}, but refuses a second statement, which could end a read-only transaction and write. */
    public String singleStatement(String setting, String since) throws SQLException {
        if (!single) {
            throw new SQLSyntaxErrorException(
                    setting + " must be one select, but has several statements", SYNTAX_ERROR);
        }
        return withSince(since);
    }

    public String withSince(String replacement) {
        return String.join(replacement, pieces);
    }
}
