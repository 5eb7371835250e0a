package dev.dimload.value;

import static org.apache.commons.lang3.CharUtils.isAsciiNumeric;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Fits numbers to PostgreSQL's types. A number already written as PostgreSQL prints it is passed on untouched. */
final class Numbers {
    /** A spreadsheet saves a number of twelve digits or more in this form, and keeps only six of the digits. */
    private static final Pattern SHORTENED = Pattern.compile("\\d[.,]\\d{4,5}E\\+1[1-8]");

    private static final Pattern LEADING_ZERO = Pattern.compile("0\\d+");

    /** No plain number this short overflows or underflows a real. */
    private static final int SAFE_FLOAT_LENGTH = 30;

    private Numbers() {}

    static String integer(String text, Notation notation, int bits, String type) throws BadValue {
        int safeDigits = bits == Long.SIZE ? 18 : bits == Integer.SIZE ? 9 : 4;
        if (text.length() <= safeDigits && plainScale(text, notation) == 0) {
            return text;
        }
        if (notation.refusesLeadingZeros() && LEADING_ZERO.matcher(text).matches()) {
            throw new BadValue("has a leading zero, which " + type
                    + " would lose; make the column text, or set source.leading_zeros to drop");
        }
        if (text.indexOf('+') > 0 && SHORTENED.matcher(text).matches()) {
            throw new BadValue("has lost digits in a spreadsheet; export the column as text");
        }
        BigDecimal number = NumberSpelling.read(text, notation).stripTrailingZeros();
        if (number.scale() > 0) {
            throw new BadValue("is not a whole number, as " + type + " needs");
        }
        if (number.toBigInteger().bitLength() >= bits) {
            throw outOfRange(type);
        }
        return number.toPlainString();
    }

    static String numeric(String text, Notation notation) throws BadValue {
        return plainScale(text, notation) >= 0
                ? text
                : NumberSpelling.read(text, notation).toPlainString();
    }

    static String numeric(String text, Notation notation, int precision, int scale, String type) throws BadValue {
        int written = plainScale(text, notation);
        if (written >= 0 && written <= scale) {
            int beforePoint = text.length() - (written == 0 ? 0 : written + 1);
            if (beforePoint <= precision - scale) {
                return written == scale ? text : text + (written == 0 ? "." : "") + "0".repeat(scale - written);
            }
        }
        BigDecimal exact = written >= 0 ? new BigDecimal(text) : NumberSpelling.read(text, notation);
        BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > precision) {
            throw outOfRange(type);
        }
        return rounded.signum() == 0 && scale < 0 ? "0" : rounded.toPlainString();
    }

    static String floating(String text, Notation notation, int bits, String type) throws BadValue {
        if (text.length() <= SAFE_FLOAT_LENGTH && plainScale(text, notation) >= 0) {
            return text;
        }
        BigDecimal exact = NumberSpelling.read(text, notation);
        String digits = exact.toString();
        double stored = bits == Float.SIZE ? Float.parseFloat(digits) : Double.parseDouble(digits);
        if (Double.isInfinite(stored) || (stored == 0 && exact.signum() != 0)) {
            throw outOfRange(type);
        }
        return digits;
    }

    /** The digits after the point, if the text is as PostgreSQL prints a numeric and has one reading; else -1. */
    private static int plainScale(String text, Notation notation) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        int point = length;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (c == '.' && point == length) {
                point = i;
            } else if (!isAsciiNumeric(c)) {
                return -1;
            }
        }
        if (point == start || point == length - 1 || length > NumberSpelling.MAX_DIGITS) {
            return -1;
        }
        if (text.charAt(start) == '0' && (point > start + 1 || start > 0)) {
            return -1; // Leading zeros, or perhaps a negative zero.
        }
        if (point == length) {
            return 0;
        }
        int scale = length - point - 1;
        return notation.pointIsDecimal(scale) ? scale : -1;
    }

    static String withoutTrailingZeros(String stored) {
        return stored.indexOf('.') < 0 ? stored : StringUtils.stripEnd(StringUtils.stripEnd(stored, "0"), ".");
    }

    static String reprinted(String stored, int bits) {
        try {
            // Adding zero turns a negative zero into the zero that it equals.
            return bits == Float.SIZE
                    ? Float.toString(Float.parseFloat(stored) + 0f)
                    : Double.toString(Double.parseDouble(stored) + 0d);
        } catch (NumberFormatException notANumber) {
            return stored;
        }
    }

    private static BadValue outOfRange(String type) {
        return new BadValue("is out of range for " + type);
    }
}
