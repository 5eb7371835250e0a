package dev.dimload.value;

import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL type, which reads cells into the text that PostgreSQL prints for the value it would store.
 *
 * <p>To add a type, give it a {@link Kind}, its spellings in {@link TypeNames}, and a case in {@link #read}. It also
 * needs a case in {@link #normal} if two different texts can be the same value.
 */
public final class ColumnType {
    static final int UNLIMITED = -1;

    public static final ColumnType TEXT = new ColumnType(Kind.TEXT, "text", "text", UNLIMITED, 0);
    public static final ColumnType BIGINT = new ColumnType(Kind.INTEGER, "bigint", "bigint", Long.SIZE, 0);
    public static final ColumnType NUMERIC = ofCatalog("numeric");
    public static final ColumnType BOOLEAN = ofCatalog("boolean");
    public static final ColumnType DATE = ofCatalog("date");
    public static final ColumnType TIME = ofCatalog("time");
    public static final ColumnType TIMESTAMP = ofCatalog("timestamp");
    public static final ColumnType TIMESTAMPTZ = ofCatalog("timestamptz");
    public static final ColumnType UUID = ofCatalog("uuid");

    private static final Pattern UUID_PARTS = Pattern.compile(
            "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");

    public enum Kind {
        TEXT,
        INTEGER,
        NUMERIC,
        FLOAT,
        BOOLEAN,
        BIT,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        UUID,
        OTHER
    }

    private final Kind kind;
    private final String sql;
    private final String castSql;
    private final int size;
    private final int scale;

    /** {@code size} counts characters of text, bits of integers and floats, digits of a numeric or of a second. */
    ColumnType(Kind kind, String sql, String castSql, int size, int scale) {
        this.kind = kind;
        this.sql = sql;
        this.castSql = castSql;
        this.size = size;
        this.scale = scale;
    }

    /** The type that a feed file names. */
    public static ColumnType parse(String written) throws BadValue {
        return TypeNames.parse(written);
    }

    /** The type that {@code format_type()} names. */
    public static ColumnType ofCatalog(String formatType) {
        if (formatType.equals("bit(1)")) {
            return new ColumnType(Kind.BIT, formatType, formatType, 1, 0);
        }
        // PostgreSQL silently cuts a longer text of these two types, so their length is checked here.
        if (formatType.equals("name") || formatType.equals("\"char\"")) {
            return new ColumnType(
                    Kind.TEXT, formatType, formatType, formatType.equals("name") ? Names.MAX_BYTES : 1, 0);
        }
        try {
            return TypeNames.parse(formatType);
        } catch (BadValue unknown) {
            String anyLength = formatType
                    .replaceFirst("^(character varying|bit varying)\\(\\d+\\)", "$1")
                    .replaceFirst("^character\\(\\d+\\)", "bpchar")
                    .replaceFirst("^bit\\(\\d+\\)", "varbit");
            return new ColumnType(Kind.OTHER, formatType, anyLength, UNLIMITED, 0);
        }
    }

    public Kind kind() {
        return kind;
    }

    public String sql() {
        return sql;
    }

    /** The type to cast a text parameter to. A cast to {@link #sql()} could silently cut or pad the value. */
    public String castSql() {
        return castSql;
    }

    /** Of an integer or a float. */
    public int bits() {
        return size;
    }

    public boolean isPointInTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
    }

    /** Whether it is an integer or a numeric, as a surrogate key may be. */
    public boolean isExactNumber() {
        return kind == Kind.INTEGER || kind == Kind.NUMERIC;
    }

    /** The canonical form of a cell that {@link Notation#clean} has passed. */
    public String read(String cell, Notation notation) throws BadValue {
        boolean digitsOfCode = notation.shown() == Notation.Shown.AS_CODE && (isExactNumber() || kind == Kind.FLOAT);
        String cleaned = digitsOfCode ? StringUtils.getDigits(cell) : cell;
        return switch (kind) {
            case TEXT, OTHER -> size == UNLIMITED || cleaned.length() <= size ? cleaned : fitting(cleaned);
            case INTEGER -> Numbers.integer(cleaned, notation, size, sql);
            case NUMERIC ->
                size == UNLIMITED
                        ? Numbers.numeric(cleaned, notation)
                        : Numbers.numeric(cleaned, notation, size, scale, sql);
            case FLOAT -> Numbers.floating(cleaned, notation, size, sql);
            case BOOLEAN -> truth(cleaned) ? "true" : "false";
            case BIT -> truth(cleaned) ? "1" : "0";
            case DATE -> Times.date(cleaned, notation);
            case TIME -> Times.time(cleaned, size);
            case TIMESTAMP -> Times.timestamp(cleaned, notation, size);
            case TIMESTAMPTZ -> Times.timestamptz(cleaned, notation, size);
            case UUID -> uuid(cleaned);
        };
    }

    private String fitting(String text) throws BadValue {
        int length = text.codePointCount(0, text.length());
        if (length > size) {
            throw new BadValue("has " + length + " characters, too long for " + sql);
        }
        return text;
    }

    /** A form of a canonical or stored value that is equal for two values exactly when they are equal by type. */
    public @Nullable String normal(@Nullable String stored) {
        if (stored == null) {
            return null;
        }
        return switch (kind) {
            case TEXT -> CellText.tidy(stored);
            case NUMERIC -> size == UNLIMITED ? Numbers.withoutTrailingZeros(stored) : stored;
            case FLOAT -> Numbers.reprinted(stored, size);
            default -> stored;
        };
    }

    public boolean same(@Nullable String a, @Nullable String b) {
        return Objects.equals(a, b) || Objects.equals(normal(a), normal(b));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnType type && sql.equals(type.sql);
    }

    @Override
    public int hashCode() {
        return sql.hashCode();
    }

    @Override
    public String toString() {
        return sql;
    }

    private static boolean truth(String text) throws BadValue {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw BadValue.isNot("a boolean (true/false, t/f, yes/no, y/n or 1/0)", text);
        };
    }

    private static String uuid(String text) throws BadValue {
        boolean braced = text.startsWith("{") && text.endsWith("}");
        Matcher parts = UUID_PARTS.matcher(braced ? text.substring(1, text.length() - 1) : text);
        if (!parts.matches()) {
            throw BadValue.isNot("a UUID", text);
        }
        return String.join("-", parts.group(1), parts.group(2), parts.group(3), parts.group(4), parts.group(5))
                .toLowerCase(Locale.ROOT);
    }
}
