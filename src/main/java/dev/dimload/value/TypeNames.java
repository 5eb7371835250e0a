package dev.dimload.value;

import static dev.dimload.value.ColumnType.UNLIMITED;

import dev.dimload.value.ColumnType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of types, in feed files and in PostgreSQL's catalog. */
final class TypeNames {
    private static final Pattern TYPE = Pattern.compile(
            "([a-z][a-z0-9 ]*?) ?(?:\\( ?(\\d{1,9}) ?(?:, ?(-?\\d{1,9}) ?)?\\))?( with(?:out)? time zone)?");
    private static final List<String> KNOWN = List.of(
            "text",
            "varchar",
            "char",
            "smallint",
            "integer",
            "bigint",
            "numeric",
            "real",
            "double precision",
            "boolean",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "uuid");
    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_PRECISION = 1000;

    private TypeNames() {}

    static ColumnType parse(String written) throws BadValue {
        Matcher parts = TYPE.matcher(written.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " "));
        if (!parts.matches()) {
            throw unknown(written);
        }
        String name = parts.group(1) + (parts.group(4) == null ? "" : parts.group(4));
        Integer size = parts.group(2) == null ? null : Integer.valueOf(parts.group(2));
        if (name.equals("numeric") || name.equals("decimal")) {
            return numeric(size, parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
        }
        ColumnType type = switch (name) {
            case "varchar", "character varying" -> text("varchar", "text", size);
            case "char", "character" -> text("char", "bpchar", size == null ? 1 : size);
            case "bpchar" -> text(size == null ? "bpchar" : "char", "bpchar", size);
            case "time", "time without time zone" -> timed(Kind.TIME, "time", size);
            case "timestamp", "timestamp without time zone" -> timed(Kind.TIMESTAMP, "timestamp", size);
            case "timestamptz", "timestamp with time zone" -> timed(Kind.TIMESTAMPTZ, "timestamptz", size);
            default -> unsized(name, size);
        };
        if (parts.group(3) != null) {
            throw new BadValue("has a scale, which only numeric takes");
        }
        return type;
    }

    private static ColumnType unsized(String name, @Nullable Integer size) throws BadValue {
        ColumnType type = switch (name) {
            case "text" -> new ColumnType(Kind.TEXT, name, name, UNLIMITED, 0);
            case "smallint", "int2" -> new ColumnType(Kind.INTEGER, "smallint", "bigint", Short.SIZE, 0);
            case "integer", "int", "int4" -> new ColumnType(Kind.INTEGER, "integer", "bigint", Integer.SIZE, 0);
            case "bigint", "int8" -> new ColumnType(Kind.INTEGER, "bigint", "bigint", Long.SIZE, 0);
            case "real", "float4" -> simple(Kind.FLOAT, "real", Float.SIZE);
            case "double precision", "double", "float", "float8" -> simple(Kind.FLOAT, "double precision", Double.SIZE);
            case "boolean", "bool" -> simple(Kind.BOOLEAN, "boolean", UNLIMITED);
            case "date" -> simple(Kind.DATE, name, UNLIMITED);
            case "uuid" -> simple(Kind.UUID, name, UNLIMITED);
            default -> throw unknown(name);
        };
        if (size != null) {
            throw new BadValue("takes no size; write " + type.sql());
        }
        return type;
    }

    private static ColumnType simple(Kind kind, String name, int size) {
        return new ColumnType(kind, name, name, size, 0);
    }

    private static ColumnType text(String name, String cast, @Nullable Integer length) throws BadValue {
        if (length == null) {
            return new ColumnType(Kind.TEXT, name, cast, UNLIMITED, 0);
        }
        if (length < 1 || length > MAX_LENGTH) {
            throw new BadValue("needs a length from 1 to " + MAX_LENGTH);
        }
        return new ColumnType(Kind.TEXT, name + "(" + length + ")", cast, length, 0);
    }

    private static ColumnType numeric(@Nullable Integer precision, int scale) throws BadValue {
        if (precision == null) {
            return simple(Kind.NUMERIC, "numeric", UNLIMITED);
        }
        if (precision < 1 || precision > MAX_PRECISION || Math.abs(scale) > MAX_PRECISION) {
            throw new BadValue("needs a precision from 1 to " + MAX_PRECISION + ", and a scale no larger than that");
        }
        return new ColumnType(Kind.NUMERIC, "numeric(" + precision + "," + scale + ")", "numeric", precision, scale);
    }

    private static ColumnType timed(Kind kind, String name, @Nullable Integer digits) throws BadValue {
        if (digits == null) {
            return simple(kind, name, Times.MICROSECONDS);
        }
        if (digits > Times.MICROSECONDS) {
            throw new BadValue("can keep at most " + Times.MICROSECONDS + " digits of a second");
        }
        return new ColumnType(kind, name + "(" + digits + ")", name, digits, 0);
    }

    private static BadValue unknown(String name) {
        String advice = switch (name) {
            case "string", "nvarchar" -> "did you mean text or varchar(n)?";
            case "datetime", "datetime2" -> "did you mean timestamp?";
            case "money", "number" -> "did you mean numeric(p,s)?";
            case "bit" -> "did you mean boolean?";
            default ->
                Names.nearest(name, KNOWN)
                        .map(near -> "did you mean " + near + "?")
                        .orElse("use one of " + String.join(", ", KNOWN));
        };
        return new BadValue("is not a known type; " + advice);
    }
}
