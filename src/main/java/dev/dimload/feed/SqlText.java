package dev.dimload.feed;

import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
                    "\"[^\"]*+\"",
                    "`[^`]*+`",
                    "(\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$).*?\\1",
                    "--[^\\r\\n]*+",
                    "/\\*",
                    "::",
                    ":?[\\p{L}_][\\p{L}\\w$]*+",
                    "\\S"),
            Pattern.DOTALL);
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    private static final String SYNTAX_ERROR = "42601";

    public static SqlText of(String sql) {
        List<String> pieces = new ArrayList<>();
        int pieceStart = 0;
        int codeEnd = 0;
        boolean closed = false;
        boolean single = true;
        Matcher token = TOKEN.matcher(sql);
        for (int from = 0; token.find(from); ) {
            String text = token.group();
            from = text.equals("/*") ? commentEnd(sql, token.start()) : token.end();
            if (text.equals(";")) {
                closed = true;
            } else if (!text.equals("/*") && !text.startsWith("--")) {
                single &= !closed;
                codeEnd = token.end();
                if (text.equalsIgnoreCase(":since")) {
                    pieces.add(sql.substring(pieceStart, token.start()));
                    pieceStart = codeEnd;
                }
            }
        }
        // Without a semicolon nothing is cut, so that the database sees a comment that was left open.
        pieces.add(sql.substring(pieceStart, closed ? codeEnd : sql.length()));
        return new SqlText(pieces, single);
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
