package dev.dimload.value;

import java.text.Normalizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Trimming and Unicode normalisation, which cost one look at each character of ordinary text. */
public final class CellText {
    /** Text made of characters below this one is always in form NFC. */
    private static final char FIRST_COMBINING = '\u0300';

    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private CellText() {}

    /** Trimmed, in form NFC, and null if nothing is left. */
    static @Nullable String tidy(String text) {
        String trimmed = trim(text);
        for (int i = 0; i < trimmed.length(); i++) {
            if (trimmed.charAt(i) >= FIRST_COMBINING) {
                return Normalizer.normalize(trimmed, Normalizer.Form.NFC);
            }
        }
        return trimmed.isEmpty() ? null : trimmed;
    }

    static @Nullable String tidyForStoring(String text) throws BadValue {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0 || c >= FIRST_COMBINING) {
                checkStorable(text);
                return tidy(text);
            }
        }
        String trimmed = trim(text);
        return trimmed.isEmpty() ? null : trimmed;
    }

    private static void checkStorable(String text) throws BadValue {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c == 0) {
                throw new BadValue("holds a NUL byte, which PostgreSQL cannot store"
                        + (text.length() == 1 ? "; if it means null, list \"\\0\" in source.nulls" : ""));
            }
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw new BadValue("holds half of a Unicode character");
            }
            i += Character.charCount(c);
        }
    }

    /** Without the spaces at either end, no-break spaces included. */
    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    public static boolean isBlank(@Nullable String text) {
        for (int i = 0; text != null && i < text.length(); i++) {
            if (!isSpace(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSpace(char c) {
        return (c <= ' ' || c > '~') && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK);
    }

    /** The number of cells up to the last one that is not blank. */
    public static int filledWidth(List<? extends @Nullable String> cells) {
        int width = cells.size();
        while (width > 0 && isBlank(cells.get(width - 1))) {
            width--;
        }
        return width;
    }
}
