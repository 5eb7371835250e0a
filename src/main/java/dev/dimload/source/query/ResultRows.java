package dev.dimload.source.query;

import dev.dimload.source.Header;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.Notation;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a JDBC result. A failure to fetch is an {@link IllegalStateException} with the driver's as its cause. */
abstract class ResultRows extends Rows {
    private final ResultSet result;

    private final Notation ofText;
    private final Notation ofTyped;
    private final List<ResultColumn> columns = new ArrayList<>();

    private long count;

    ResultRows(ResultSet result, Header header, Notation ofText, ResultColumn.Chooser chooser) throws SQLException {
        super(header);
        this.result = result;
        this.ofText = ofText;
        ofTyped = Notation.plain(ofText.zone());
        for (int column = 1; column <= header.names().size(); column++) {
            columns.add(chooser.of(result, column));
        }
    }

    static List<String> labels(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<String> labels = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            labels.add(columns.getColumnLabel(column));
        }
        return labels;
    }

    @Override
    protected @Nullable SourceRow readNext() {
        try {
            if (!result.next()) {
                return null;
            }
            @Nullable String[] cells = new String[columns.size()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = columns.get(i).reader().read(result, i + 1);
            }
            return new SourceRow(++count, cells, null);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public Notation notation(int position) {
        return position >= 0 && !isText(position) ? ofTyped : ofText;
    }

    boolean isText(int position) {
        return columns.get(position).isText();
    }
}
