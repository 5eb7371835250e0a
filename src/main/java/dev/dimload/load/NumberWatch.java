package dev.dimload.load;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Rows;
import dev.dimload.value.Amount;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import dev.dimload.value.Roundings;
import org.jspecify.annotations.Nullable;

/** Watches what the numbers of one column lose as they are stored: their currency, and digits beyond the scale. */
final class NumberWatch {
    private record FirstAmount(String currency, String written, long line) {}

    private final Rows rows;
    private final String column;
    private final Roundings roundings;
    private @Nullable FirstAmount first;

    NumberWatch(Rows rows, String column) {
        this.rows = rows;
        this.column = column;
        roundings = rows.roundings();
    }

    void see(long line, ColumnType type, String written, String stored) {
        ColumnType.Kind kind = type.kind();
        boolean number =
                kind == ColumnType.Kind.NUMERIC || kind == ColumnType.Kind.INTEGER || kind == ColumnType.Kind.FLOAT;
        if (number && !stored.equals(written)) {
            requireOneCurrency(line, written);
            if (kind == ColumnType.Kind.NUMERIC) {
                roundings.compare(column, written, stored);
            }
        }
    }

    /** It fails the file and not the row, since nothing says which of the two currencies is the wrong one. */
    private void requireOneCurrency(long line, String written) {
        String currency = Amount.currencyOf(written);
        if (currency == null) {
            return;
        }
        if (first == null) {
            first = new FirstAmount(currency, written, line);
        } else if (!first.currency().equals(currency)) {
            throw new Refusal(rows.place(line) + ", column " + column + ": " + MessageText.value(written)
                    + " is in another currency than " + MessageText.value(first.written()) + " on "
                    + rows.place(first.line())
                    + "; send one currency, or give the sign a column of its own with source.transform");
        }
    }
}
