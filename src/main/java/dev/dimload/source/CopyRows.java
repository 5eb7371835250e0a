package dev.dimload.source;

import java.sql.SQLException;
import org.postgresql.copy.CopyIn;

/** What a COPY reads, in either of its formats. */
public interface CopyRows {
    int MESSAGE_BYTES = 1 << 16;

    /** The buffer itself, filled up to {@link #size}. */
    byte[] bytes();

    int size();

    /** In small messages, so that the server starts on the first rows while the rest are sent. */
    default void writeTo(CopyIn copy) throws SQLException {
        for (int offset = 0; offset < size(); offset += MESSAGE_BYTES) {
            copy.writeToCopy(bytes(), offset, Math.min(MESSAGE_BYTES, size() - offset));
        }
    }
}
