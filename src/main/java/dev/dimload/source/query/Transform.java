package dev.dimload.source.query;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.RowSettings;
import dev.dimload.feed.SqlClock;
import dev.dimload.feed.SqlText;
import dev.dimload.feed.UnchangedMarkers;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.Notation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a feed's {@code source.transform} over a file, inside the load's transaction. The result is stored before it is
 * read, so that the load's own statements can run between fetches, in their own time zone and free to write.
 */
public final class Transform {
    private static final Logger LOG = LoggerFactory.getLogger(Transform.class);
    private static final String RESULT = "pg_temp.dimload_transformed";

    private static final Pattern NOT_OF_A_NAME = Pattern.compile("(?U)\\W+");

    /**
     * What the select made of a file.
     *
     * @param incoming counts the file's rows that the select could see, which leaves out the misshapen ones
     * @param dropped the file's headers that the select neither names nor passes on
     * @param digest of the expected columns
     */
    public record Result(Rows rows, long incoming, long made, List<String> dropped, ResultDigest digest) {}

    /** {@code now} is what its clock shows, which in a replay is the time of the load. */
    public record Select(String sql, Instant now) {
        public static Select of(RowSettings settings, Instant now) {
            return new Select(sqlOf(settings), now);
        }
    }

    private record Stored(Header header, long rows) {}

    private Transform() {}

    /** Reads {@code file} to its end and leaves it open. After an exception, the caller must roll back. */
    public static Result apply(
            Connection connection,
            Select transform,
            Rows file,
            RowSettings settings,
            List<ExpectedHeader> expected,
            Consumer<SourceRow> misshapen)
            throws SQLException {
        String sql = transform.sql();
        String asWritten = asTable(sql);
        HiddenCurrencies currencies = new HiddenCurrencies(file);
        long incoming = IncomingTable.fill(
                connection, file, new UnchangedMarkers(settings.source().unchanged()), misshapen, currencies);
        Notation ofText = notationOfText(file, settings);
        String stopped = asTable(SqlClock.stopAt(sql, transform.now()));
        // A select may use one of the clock's words as a name, and then runs as it is written.
        String select = stopped.equals(asWritten) || parses(connection, stopped) ? stopped : asWritten;
        Stored stored = store(connection, select, ofText, expected);
        ResultDigest digest = new ResultDigest(stored.header(), expected);
        Statement cursor = PostgresSession.statement(connection);
        ResultSet result = cursor.executeQuery("select * from " + RESULT + " order by position");
        Rows rows = new Transformed(cursor, result, stored.header(), file, ofText, currencies.notes(), digest);
        return new Result(rows, incoming, stored.rows(), dropped(file.header(), sql, stored.header()), digest);
    }

    /**
     * What each of the {@code wanted} columns is made of in a file with this header, as the server parses the select. It
     * runs nothing, and the caller must roll back.
     */
    public static List<Lineage> lineage(
            Connection connection, Header file, RowSettings settings, List<ExpectedHeader> wanted) throws SQLException {
        String select = "select * from " + asTable(sqlOf(settings));
        try (Statement statement = PostgresSession.statement(connection)) {
            IncomingTable.create(statement, file);
            Savepoint writable = beginReadOnly(connection);
            Header result = new Header(ResultRows.labels(statement.executeQuery(select + " limit 0")));
            connection.releaseSavepoint(writable);
            statement.execute("create temp view %s (%s) as %s".formatted(RESULT, numberedColumns(result), select));
            ResultSet view = statement.executeQuery(
                    "select ev_action::text, '%s'::regclass::oid from pg_rewrite where ev_class = '%s'::regclass"
                            .formatted(IncomingTable.NAME, RESULT));
            view.next();
            String tree = view.getString(1);
            NodeTree parsed = NodeTree.parse(tree).items().get(0);
            LineageTracer.Oids oids = new LineageTracer.Oids(view.getString(2), functionsIn(connection, tree));
            return wanted.stream()
                    .map(result::positionOf)
                    .map(position -> position < 0 ? Lineage.NONE : LineageTracer.trace(parsed, position, oids))
                    .toList();
        }
    }

    private static boolean parses(Connection connection, String select) throws SQLException {
        Savepoint before = beginReadOnly(connection);
        try (Statement statement = PostgresSession.statement(connection)) {
            statement.execute("select from " + select + " limit 0");
            return true;
        } catch (SQLException failure) {
            return false;
        } finally {
            connection.rollback(before);
        }
    }

    private static Map<String, String> functionsIn(Connection connection, String tree) throws SQLException {
        String sql =
                "select oid, proname from pg_proc where oid = any (array(select m[1]::oid from regexp_matches(?, 'funcid (\\d+)', 'g') m))";
        Map<String, String> names = new HashMap<>();
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setString(1, tree);
            for (ResultSet row = query.executeQuery(); row.next(); ) {
                names.put(row.getString(1), row.getString(2));
            }
        }
        return names;
    }

    private static String sqlOf(RowSettings settings) {
        return Objects.requireNonNull(settings.source().transform(), "The feed has no transform");
    }

    private static String asTable(String sql) throws SQLException {
        return "(" + SqlText.of(sql).singleStatement("source.transform", ":since") + "\n) transform";
    }

    private static List<String> dropped(Header file, String sql, Header result) {
        Set<String> used = new HashSet<>(result.names());
        NOT_OF_A_NAME.splitAsStream(sql.toLowerCase(Locale.ROOT)).forEach(used::add);
        List<String> columns = file.columnNames();
        return IntStream.range(0, columns.size())
                .filter(position -> !used.contains(columns.get(position)))
                .mapToObj(file.names()::get)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** A query's typed columns are in ISO notation, whatever the feed says of its text. */
    private static Notation notationOfText(Rows file, RowSettings settings) {
        boolean uniform = IntStream.range(0, file.header().names().size())
                .allMatch(position -> file.notation(position).equals(file.notation(0)));
        return uniform ? file.notation(0) : settings.mixedNotation();
    }

    private static Stored store(Connection connection, String select, Notation notation, List<ExpectedHeader> expected)
            throws SQLException {
        String zone = PostgresSession.set(connection, "TimeZone", PostgresSession.nameOf(notation.zone()));
        String dateStyle =
                PostgresSession.set(connection, "DateStyle", notation.putsDayFirst() ? "ISO, DMY" : "ISO, MDY");
        try (Statement statement = PostgresSession.statement(connection)) {
            Savepoint writable = beginReadOnly(connection);
            List<String> labels = ResultRows.labels(statement.executeQuery("select * from " + select + " limit 0"));
            connection.releaseSavepoint(writable);
            Header header = new Header(labels).checked(expected, "the transform's result");

            String numbered = "select *, row_number() over () from " + select;
            String columns = numberedColumns(header);
            statement.execute("drop table if exists " + RESULT);
            statement.execute("create temp table " + RESULT + " (" + columns + ", position) on commit drop as "
                    + numbered + " with no data");
            writable = beginReadOnly(connection);
            long rows = statement.executeLargeUpdate("insert into " + RESULT + " " + numbered);
            connection.releaseSavepoint(writable);

            statement.execute("drop table " + IncomingTable.NAME);
            PostgresSession.set(connection, "TimeZone", zone);
            PostgresSession.set(connection, "DateStyle", dateStyle);
            return new Stored(header, rows);
        }
    }

    /** A select may give two columns one name, which a table cannot. */
    private static String numberedColumns(Header result) {
        return IntStream.range(0, result.names().size()).mapToObj(i -> "c" + i).collect(joining(", "));
    }

    /** Until the savepoint is released, only temporary tables can be written. */
    private static Savepoint beginReadOnly(Connection connection) throws SQLException {
        Savepoint writable = connection.setSavepoint();
        PostgresSession.set(connection, "transaction_read_only", "on");
        return writable;
    }

    private static final class Transformed extends ResultRows {
        private final Statement cursor;
        private final long bytesRead;
        private final Rows.TextEnd textEnd;
        private final List<String> fileNotes;

        private final List<Notation> notations = new ArrayList<>();
        private final ResultDigest digest;

        Transformed(
                Statement cursor,
                ResultSet result,
                Header header,
                Rows file,
                Notation ofText,
                List<String> notes,
                ResultDigest digest)
                throws SQLException {
            super(result, header, ofText, ResultColumn::ofPostgres);
            List<String> incoming = file.header().columnNames();
            for (int position = 0; position < header.names().size(); position++) {
                int origin = incoming.indexOf(header.names().get(position));
                notations.add(origin >= 0 && isText(position) ? file.notation(origin) : super.notation(position));
            }
            this.cursor = cursor;
            this.digest = digest;
            bytesRead = file.bytesRead();
            textEnd = file.textEnd();
            fileNotes = Stream.concat(file.notes().stream(), notes.stream()).toList();
        }

        @Override
        protected @Nullable SourceRow readNext() {
            SourceRow row = super.readNext();
            if (row != null) {
                digest.add(row);
            }
            return row;
        }

        /** Text that keeps its column's name is read as that column is. */
        @Override
        public Notation notation(int position) {
            return position < 0 ? super.notation(position) : notations.get(position);
        }

        @Override
        public Rows.TextEnd textEnd() {
            return textEnd;
        }

        @Override
        public List<String> notes() {
            return Stream.concat(fileNotes.stream(), roundings().notes().stream())
                    .toList();
        }

        @Override
        public String place(long line) {
            return "row " + line + " of the transform";
        }

        @Override
        public long bytesRead() {
            return bytesRead;
        }

        @Override
        public boolean sharesConnection() {
            return true;
        }

        @Override
        public void close() {
            try {
                cursor.close();
            } catch (SQLException lost) {
                LOG.debug("The transform's cursor was already lost", lost);
            }
        }
    }
}
