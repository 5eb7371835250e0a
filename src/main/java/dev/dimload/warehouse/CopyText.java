package dev.dimload.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Rows in the text format of PostgreSQL's COPY. Every cell is followed by a tab until its row ends. */
public final class CopyText {
    private static final int MESSAGE_BYTES = 1 << 16;

    private byte[] bytes;
    private int size;

    public CopyText(int capacity) {
        bytes = new byte[capacity];
    }

    public static CopyText of(List<@Nullable String[]> rows) {
        CopyText text = new CopyText(rows.size() * 160);
        for (@Nullable String[] row : rows) {
            for (String cell : row) {
                text.cell(cell);
            }
            text.bytes[text.size - 1] = '\n';
        }
        return text;
    }

    public void cell(@Nullable String value) {
        if (value == null) {
            reserve(3);
            bytes[size++] = '\\';
            bytes[size++] = 'N';
        } else if (!appendPlain(value)) {
            byte[] escaped = value.replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r")
                    .getBytes(UTF_8);
            reserve(escaped.length + 1);
            System.arraycopy(escaped, 0, bytes, size, escaped.length);
            size += escaped.length;
        }
        bytes[size++] = '\t';
    }

    /** The buffer itself, filled up to {@link #size}. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** In small messages, so that the server starts on the first rows while the rest are sent. */
    void writeTo(CopyIn copy) throws SQLException {
        for (int offset = 0; offset < size; offset += MESSAGE_BYTES) {
            copy.writeToCopy(bytes, offset, Math.min(MESSAGE_BYTES, size - offset));
        }
    }

    private boolean appendPlain(String value) {
        int length = value.length();
        reserve(length + 1);
        byte[] target = bytes;
        int start = size;
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            if (c < ' ' || c > '~' || c == '\\') {
                return false;
            }
            target[start + i] = (byte) c;
        }
        size = start + length;
        return true;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
