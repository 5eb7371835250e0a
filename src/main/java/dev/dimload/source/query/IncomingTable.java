package dev.dimload.source.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dimload.source.ColumnNames;
import dev.dimload.source.Limits;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.BadValue;
import dev.dimload.value.MessageText;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** The temporary table {@code incoming}: a file's cleaned rows, as text. */
final class IncomingTable {
    static final String NAME = "pg_temp.incoming";

    /** Each batch is a COPY of its own, so that none is left open when the file or a callback throws. */
    private static final int BATCH_CHARACTERS = Limits.MEGABYTE;

    private final Connection connection;
    private final Rows file;
    private final StringBuilder batch = new StringBuilder();

    private IncomingTable(Connection connection, Rows file) {
        this.connection = connection;
        this.file = file;
    }

    /** Returns the number of rows in the table. */
    static long fill(Connection connection, Rows file, Consumer<SourceRow> misshapen) throws SQLException {
        String columns = ColumnNames.of(file.header()).stream()
                .map(name -> '"' + name + "\" text")
                .collect(joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute("create temp table " + NAME + " (" + columns + ") on commit drop");
            long count = new IncomingTable(connection, file).copy(misshapen);
            statement.execute("analyze " + NAME);
            return count;
        }
    }

    private long copy(Consumer<SourceRow> misshapen) throws SQLException {
        long count = 0;
        while (file.hasNext()) {
            SourceRow row = file.next();
            String problem = row.problem() == null ? append(row) : row.problem();
            if (problem != null) {
                misshapen.accept(new SourceRow(row.line(), row.cells(), problem));
            }
            if (batch.length() >= BATCH_CHARACTERS) {
                count += flush();
            }
        }
        return count + flush();
    }

    /** Adds the row in COPY's text format, or says why it cannot be. */
    private @Nullable String append(SourceRow row) {
        List<String> names = file.header().names();
        int start = batch.length();
        for (int i = 0; i < names.size(); i++) {
            try {
                appendCell(file.notation(i).clean(row.cells()[i]));
            } catch (BadValue bad) {
                batch.setLength(start);
                return "has " + MessageText.value(row.cells()[i]) + " under "
                        + file.header().label(i) + ", which " + bad.getMessage();
            }
            batch.append(i == names.size() - 1 ? '\n' : '\t');
        }
        return null;
    }

    private void appendCell(@Nullable String cell) {
        if (cell == null) {
            batch.append("\\N");
        } else {
            batch.append(cell.replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r"));
        }
    }

    private long flush() throws SQLException {
        byte[] bytes = batch.toString().getBytes(UTF_8);
        batch.setLength(0);
        CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy " + NAME + " from stdin");
        copy.writeToCopy(bytes, 0, bytes.length);
        return copy.endCopy();
    }
}
