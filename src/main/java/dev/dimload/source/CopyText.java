package dev.dimload.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in the text format of PostgreSQL's COPY. Every cell is followed by a tab until its row ends. */
public final class CopyText implements CopyRows {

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
            text.endRow();
        }
        return text;
    }

    public void cell(@Nullable String value) {
        if (value == null) {
            reserve(3);
            bytes[size++] = '\\';
            bytes[size++] = 'N';
            bytes[size++] = '\t';
        } else if (!appendPlain(value)) {
            cell(value.getBytes(UTF_8));
        }
    }

    private void cell(byte[] utf8) {
        reserve(2 * utf8.length + 1);
        byte[] target = bytes;
        int end = size;
        for (byte b : utf8) {
            if (b == '\\' || (b <= '\r' && b >= '\b')) {
                target[end++] = '\\';
                target[end++] = b == '\\' ? b : (byte) "btnvfr".charAt(b - '\b');
            } else {
                target[end++] = b;
            }
        }
        target[end] = '\t';
        size = end + 1;
    }

    public void endRow() {
        bytes[size - 1] = '\n';
    }

    @Override
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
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
        target[start + length] = '\t';
        size = start + length + 1;
        return true;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
