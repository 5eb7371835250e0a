package dev.dimload.source.query;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.UnchangedMarkers;
import dev.dimload.source.CopyText;
import dev.dimload.source.FileLimits;
import dev.dimload.source.Header;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.BadValue;
import dev.dimload.value.MessageText;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** The temporary table {@code incoming}, from which a transform reads a file. */
final class IncomingTable {
    static final String NAME = "pg_temp.incoming";

    /** Each batch is a COPY of its own, so that none is left open when the file or a callback throws. */
    private static final int BATCH_BYTES = FileLimits.MEGABYTE;

    private IncomingTable() {}

    /** Copies the file's cleaned cells, as text and counts its rows. */
    static long fill(
            Connection connection,
            Rows file,
            UnchangedMarkers unchanged,
            Consumer<SourceRow> misshapen,
            HiddenCurrencies currencies)
            throws SQLException {
        try (Statement statement = connection.createStatement()) {
            create(statement, file.header());
            CopyText batch = new CopyText(BATCH_BYTES);
            long count = 0;
            while (file.hasNext()) {
                SourceRow row = file.next();
                currencies.add(row);
                String problem = row.problem() == null ? append(batch, file, unchanged, row) : row.problem();
                if (problem != null) {
                    misshapen.accept(new SourceRow(row.line(), row.cells(), problem));
                }
                if (batch.size() >= BATCH_BYTES) {
                    count += flush(connection, batch);
                }
            }
            count += flush(connection, batch);
            statement.execute("analyze " + NAME);
            return count;
        }
    }

    static void create(Statement statement, Header file) throws SQLException {
        String columns =
                file.columnNames().stream().map(name -> '"' + name + "\" text").collect(joining(", "));
        statement.execute("create temp table " + NAME + " (" + columns + ") on commit drop");
    }

    /** Adds the row in COPY's text format, or returns the reason why it cannot be stored. */
    private static @Nullable String append(CopyText batch, Rows file, UnchangedMarkers unchanged, SourceRow row) {
        @Nullable String[] cleaned = new String[file.header().names().size()];
        for (int i = 0; i < cleaned.length; i++) {
            try {
                String cell = file.notation(i).clean(row.cells()[i]);
                // An empty cell that means "as before" must stay apart from a null, which clears the value.
                cleaned[i] = cell == null && unchanged.matches(row.cells()[i]) ? "" : cell;
            } catch (BadValue bad) {
                return "has " + MessageText.value(row.cells()[i]) + " under "
                        + file.header().label(i) + ", which " + bad.getMessage();
            }
        }
        for (String cell : cleaned) {
            batch.cell(cell);
        }
        batch.endRow();
        return null;
    }

    private static long flush(Connection connection, CopyText batch) throws SQLException {
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy " + NAME + " from stdin");
        batch.writeTo(copy);
        batch.clear();
        return copy.endCopy();
    }
}
