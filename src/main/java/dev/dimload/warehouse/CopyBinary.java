package dev.dimload.warehouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.source.CopyRows;
import dev.dimload.value.ColumnType;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.BooleanUtils;
import org.jspecify.annotations.Nullable;

/** Rows in the binary format of PostgreSQL's COPY, which spares the server a third of its work. */
public final class CopyBinary implements CopyRows {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final int NULL = -1;
    private static final int BYTES_A_CELL = 16;

    private static final long FIRST_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long MICROS_A_DAY = Duration.ofDays(1).toNanos() / 1000;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int CLOCK_LENGTH = "00:00:00".length();
    private static final int FRACTION_DIGITS = 6;
    private static final String UTC = "+00";

    private static final int GROUP_DIGITS = 4;
    private static final int NEGATIVE = 0x4000;
    private static final int LONGEST_NUMERIC = 1000;

    private ByteBuffer buffer;

    public CopyBinary(int capacity) {
        buffer = ByteBuffer.allocate(HEADER.length + capacity).put(HEADER);
    }

    /**
     * For cells in canonical text. Nothing where a type or a value is out of the ordinary, as an array, infinity or a
     * year BC is, so that the server must read the text.
     */
    static Optional<CopyRows> of(List<TableColumn> columns, List<@Nullable String[]> rows) {
        ColumnType[] types = columns.stream().map(TableColumn::type).toArray(ColumnType[]::new);
        if (!Arrays.stream(types).allMatch(CopyBinary::isKnown)) {
            return Optional.empty();
        }
        CopyBinary binary = new CopyBinary(rows.size() * types.length * BYTES_A_CELL);
        try {
            rows.forEach(row -> binary.row(types, row));
            return Optional.of(binary);
        } catch (IllegalArgumentException | DateTimeException unusual) {
            return Optional.empty();
        }
    }

    public void beginRow(int cells) {
        room(Short.BYTES).putShort((short) cells);
    }

    public void bigint(long value) {
        cell(Long.BYTES).putLong(value);
    }

    public void smallint(short value) {
        cell(Short.BYTES).putShort(value);
    }

    public void text(byte[] utf8) {
        cell(utf8.length).put(utf8);
    }

    @Override
    public byte[] bytes() {
        return buffer.array();
    }

    @Override
    public int size() {
        return buffer.position();
    }

    private static boolean isKnown(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> type.castSql().equals("text") || type.castSql().equals("bpchar");
            case BIT, OTHER -> false;
            default -> true;
        };
    }

    private void row(ColumnType[] types, @Nullable String[] cells) {
        beginRow(types.length);
        for (int i = 0; i < types.length; i++) {
            String value = cells[i];
            if (value == null) {
                room(Integer.BYTES).putInt(NULL);
            } else {
                value(types[i], value);
            }
        }
    }

    private void value(ColumnType type, String value) {
        switch (type.kind()) {
            case TEXT -> text(value.getBytes(UTF_8));
            case INTEGER -> integer(value, type.bits());
            case NUMERIC -> numeric(value);
            case FLOAT -> floating(value, type.bits());
            case BOOLEAN -> cell(1).put((byte) BooleanUtils.toInteger(BooleanUtils.toBoolean(value, "true", "false")));
            case DATE -> cell(Integer.BYTES).putInt((int) day(value, value.length()));
            case TIME -> bigint(microsOfDay(value, 0, value.length()));
            case TIMESTAMP -> timestamp(value, "");
            case TIMESTAMPTZ -> timestamp(value, UTC);
            case UUID -> uuid(UUID.fromString(value));
            default -> throw new IllegalStateException("no binary form for " + type);
        }
    }

    private void integer(String value, int bits) {
        switch (bits) {
            case Short.SIZE -> smallint(Short.parseShort(value));
            case Integer.SIZE -> cell(Integer.BYTES).putInt(Integer.parseInt(value));
            default -> bigint(Long.parseLong(value));
        }
    }

    private void floating(String value, int bits) {
        if (bits == Float.SIZE) {
            cell(Float.BYTES).putFloat(Float.parseFloat(value));
        } else {
            cell(Double.BYTES).putDouble(Double.parseDouble(value));
        }
    }

    /** The count of groups, the first one's power, the sign and the scale; then groups of four digits around the point. */
    private void numeric(String value) {
        int end = value.length();
        int start = value.startsWith("-") ? 1 : 0;
        int point = value.indexOf('.') < 0 ? end : value.indexOf('.');
        require(point > start && end <= LONGEST_NUMERIC);
        int scale = Math.max(0, end - point - 1);
        int whole = (point - start + GROUP_DIGITS - 1) / GROUP_DIGITS;
        int groups = whole + (scale + GROUP_DIGITS - 1) / GROUP_DIGITS;
        cell((4 + groups) * Short.BYTES)
                .putShort((short) groups)
                .putShort((short) (whole - 1))
                .putShort((short) (start * NEGATIVE))
                .putShort((short) scale);
        for (int from = point - whole * GROUP_DIGITS; from < point; from += GROUP_DIGITS) {
            buffer.putShort((short) digits(value, Math.max(from, start), from + GROUP_DIGITS, point));
        }
        for (int from = point + 1; from < end; from += GROUP_DIGITS) {
            buffer.putShort((short) digits(value, from, from + GROUP_DIGITS, end));
        }
    }

    private void timestamp(String value, String offset) {
        require(value.length() > DATE_LENGTH && value.endsWith(offset));
        long micros = microsOfDay(value, DATE_LENGTH + 1, value.length() - offset.length());
        bigint(day(value, DATE_LENGTH) * MICROS_A_DAY + micros);
    }

    private void uuid(UUID value) {
        cell(2 * Long.BYTES).putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
    }

    private static long day(String value, int end) {
        require(end == DATE_LENGTH && value.charAt(4) == '-' && !value.startsWith("0000"));
        return LocalDate.of(digits(value, 0, 4, end), digits(value, 5, 7, end), digits(value, 8, 10, end))
                        .toEpochDay()
                - FIRST_DAY;
    }

    private static long microsOfDay(String value, int from, int end) {
        int point = from + CLOCK_LENGTH;
        require(end == point || (end > point && end <= point + 1 + FRACTION_DIGITS && value.charAt(point) == '.'));
        LocalTime clock = LocalTime.of(
                digits(value, from, from + 2, end),
                digits(value, from + 3, from + 5, end),
                digits(value, from + 6, point, end));
        return clock.toNanoOfDay() / 1000 + digits(value, point + 1, point + 1 + FRACTION_DIGITS, end);
    }

    /** The number between two positions, with zeros for those from {@code end} on. */
    private static int digits(String value, int from, int to, int end) {
        int number = 0;
        for (int i = from; i < to; i++) {
            int digit = i < end ? value.charAt(i) - '0' : 0;
            require(digit >= 0 && digit <= 9);
            number = number * 10 + digit;
        }
        return number;
    }

    private static void require(boolean isOrdinary) {
        if (!isOrdinary) {
            throw new IllegalArgumentException("not in the usual form");
        }
    }

    private ByteBuffer cell(int bytes) {
        return room(Integer.BYTES + bytes).putInt(bytes);
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(buffer.capacity() * 3 / 2 + bytes).put(buffer.flip());
        }
        return buffer;
    }
}
