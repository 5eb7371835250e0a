package dev.dimload.load;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Column;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.BadValue;
import dev.dimload.value.ColumnType;
import dev.dimload.value.Names;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.TableColumn;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one column from the rows of one source. */
public final class CellReader {
    private final String column;
    private final int position;
    private final Notation notation;
    private final NumberWatch numbers;

    private interface Parser<T> {
        T of(String cleaned) throws BadValue;
    }

    private CellReader(Rows rows, String column, int position) {
        this.column = column;
        this.position = position;
        notation = rows.notation(Math.max(position, 0));
        numbers = new NumberWatch(rows, column);
    }

    public static CellReader of(Rows rows, String column, ExpectedHeader wanted) {
        int position = rows.header().positionOf(wanted);
        String header = position < 0 ? column : rows.header().label(position);
        String shown = Names.fold(header).equals(Names.fold(column)) ? column : column + " (" + header + ")";
        return new CellReader(rows, shown, position);
    }

    public static ExpectedHeader wanted(Column column) {
        return new ExpectedHeader(column.from(), column.optional());
    }

    public static ExpectedHeader wanted(String header) {
        return new ExpectedHeader(List.of(header), false);
    }

    /** The column as messages name it. */
    public String column() {
        return column;
    }

    public boolean isAbsent() {
        return position < 0;
    }

    public @Nullable String raw(SourceRow row) {
        return position < 0 ? null : row.cells()[position];
    }

    public @Nullable String value(SourceRow row, ColumnType type) throws BadRow {
        String raw = raw(row);
        try {
            String cleaned = notation.clean(raw);
            if (cleaned == null) {
                return null;
            }
            String value = type.read(cleaned, notation);
            numbers.see(row.line(), type, cleaned, value);
            return value;
        } catch (BadValue bad) {
            throw new BadRow(column, raw, String.valueOf(bad.getMessage()));
        }
    }

    /** The value for a table's column, which may forbid null. */
    public @Nullable String value(SourceRow row, TableColumn target) throws BadRow {
        String value = value(row, target.type());
        if (value == null && target.notNull() && !isAbsent()) {
            throw new BadRow(column, null, "is empty, but the table's column is NOT NULL; give it a value");
        }
        return value;
    }

    public String keyPart(SourceRow row, ColumnType type) throws BadRow {
        String value = value(row, type);
        if (value == null) {
            throw new BadRow(column, null, "is empty, but it is part of the key; give it a value or leave the row out");
        }
        return value;
    }

    public @Nullable Instant instant(SourceRow row) throws BadRow {
        return read(row, notation::instant);
    }

    public @Nullable LocalDate day(SourceRow row) throws BadRow {
        return read(row, notation::day);
    }

    /** The cells as they are written, for naming a row whose values may be unreadable. */
    public static String show(List<CellReader> cells, SourceRow row) {
        return cells.stream()
                .map(cell -> Objects.toString(cell.raw(row), "").strip())
                .collect(joining(", "));
    }

    private <T> @Nullable T read(SourceRow row, Parser<T> parser) throws BadRow {
        try {
            String cleaned = notation.clean(raw(row));
            return cleaned == null ? null : parser.of(cleaned);
        } catch (BadValue bad) {
            throw new BadRow(column, raw(row), String.valueOf(bad.getMessage()));
        }
    }
}
