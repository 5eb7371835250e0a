package dev.dimload.source.query;

import dev.dimload.feed.SqlPieces;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;

/** A user's SQL on its way to a database. */
record SqlText(SqlPieces sql) {
    private static final String SYNTAX_ERROR = "42601";

    static SqlText of(String sql) {
        return new SqlText(SqlPieces.of(sql));
    }

    /** A second statement could end the read-only transaction, and write. */
    SqlText requireSingle(String setting) throws SQLException {
        if (!sql.single()) {
            throw new SQLSyntaxErrorException(
                    setting + " must be one select, but has several statements", SYNTAX_ERROR);
        }
        return this;
    }

    int sinceCount() {
        return sql.sinceCount();
    }

    String withSince(String replacement) {
        return String.join(replacement, sql.pieces());
    }
}
