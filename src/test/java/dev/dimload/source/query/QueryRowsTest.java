package dev.dimload.source.query;

import static dev.dimload.source.Sources.read;
import static dev.dimload.source.Sources.wanted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.TestDatabase;
import dev.dimload.feed.RowSettings;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.source.Sources;
import dev.dimload.value.BadValue;
import dev.dimload.value.ColumnType;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryRowsTest {
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant MARCH = Instant.parse("2024-03-01T05:00:00Z");
    private static final RowSettings NEW_YORK = settings("America/New_York");

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource({"America/New_York,true", "-05:00,true", "America/New_York,false"})
    void sinceComparesRightlyWithEveryKindOfTime(String zone, boolean postgres) throws SQLException {
        String sql = """
                select date '2024-03-01' = :since as a, timestamp '2024-03-01 00:00' = :since as b,
                  timestamptz '2024-03-01 05:00Z' = :since as c""";
        Connection connection = postgres ? DATABASE.connect() : asOtherDatabase(DATABASE.connect());
        assertThat(read(QueryRows.open(connection, sql, MARCH, settings(zone), wanted("a"))))
                .containsExactly("1: true|true|true");
    }

    @Test
    void sinceStartsOnTheFirstDayOfTheCalendarInAnyZone() throws SQLException {
        assertThat(query("select :since::date as day", FIRST)).containsExactly("1: 0001-01-01");
    }

    @Test
    void onlyARealSinceIsReplacedAndTheRestIsSentAsWritten() throws SQLException {
        DATABASE.execute("create domain since as text");
        String sql = """
                select ':since;' a, E'\\':since' b, $x$:since$x$ ":since", 'x'::since d, /* ' /* ; */ :since */
                  '{"k":1}'::jsonb ? 'k' e, -- it's :since
                  :since < now() f; -- the end""";
        assertThat(query(sql, FIRST)).containsExactly("1: :since;|':since|:since|x|true|true");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void typedColumnsAreReadPlainlyAndTextInTheFeedsNotation(boolean postgres) throws SQLException, BadValue {
        String sql = """
                select '03/04/2024' t, date '2024-03-04' d, timestamp '2024-03-10 01:30' ts,
                  timestamptz '2024-03-10 06:30Z' tz, null::boolean b, time '10:15' c, '\\x01'::bytea y""";
        Connection connection = postgres ? DATABASE.connect() : asOtherDatabase(DATABASE.connect());
        try (Rows rows = QueryRows.open(connection, sql, FIRST, NEW_YORK, wanted("t"))) {
            SourceRow row = rows.next();
            assertThat(value(rows, row, 0, ColumnType.DATE)).isEqualTo("2024-04-03");
            assertThat(value(rows, row, 1, ColumnType.DATE)).isEqualTo("2024-03-04");
            assertThat(value(rows, row, 2, ColumnType.TIMESTAMPTZ)).isEqualTo("2024-03-10 06:30:00+00");
            assertThat(value(rows, row, 3, ColumnType.TIMESTAMPTZ)).isEqualTo("2024-03-10 06:30:00+00");
            assertThat(row.cells()[4]).isNull();
            assertThat(value(rows, row, 5, ColumnType.TIME)).isEqualTo("10:15:00");
            assertThat(row.cells()[6]).isEqualTo("\\x01");
            assertThat(rows.place(row.line())).isEqualTo("row 1 of the query");
        }
        assertThat(connection.isClosed()).isTrue();
    }

    @Test
    void rowsStreamSoALateFailureComesWhileIterating() throws SQLException {
        String sql = "select 1 / (9000 - n) as x from generate_series(1, 9000) n";
        try (Rows rows = QueryRows.open(DATABASE.connect(), sql, FIRST, NEW_YORK, wanted("x"))) {
            assertThat(rows.hasNext()).isTrue();
            assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
                    .isInstanceOf(IllegalStateException.class)
                    .hasCauseInstanceOf(SQLException.class);
        }
    }

    @Test
    void theFileOfAResultKeepsEveryValueAndHowItIsRead(@TempDir Path folder) throws Exception {
        Path file = Files.createFile(folder.resolve("result"));
        String sql = "values ('03/04/2024', date '2024-03-04'), ('', null), (null, null), (E' \"é\\n\\\\N', null)";
        try (QueryRows rows = QueryRows.open(DATABASE.connect(), sql, FIRST, NEW_YORK, List.of())) {
            QueryFile.write(rows, file, () -> {});
        }

        assertThat(Files.readString(file)).isEqualTo("""
                ["column1","column2"]
                ["text","typed"]
                ["03/04/2024","2024-03-04"]
                ["",null]
                [null,null]
                [" \\"é\\n\\\\N",null]
                """);
        try (Rows rows = QueryFile.open(file, NEW_YORK, wanted("column1"))) {
            SourceRow first = rows.next();
            assertThat(value(rows, first, 0, ColumnType.DATE)).isEqualTo("2024-04-03");
            assertThat(value(rows, first, 1, ColumnType.DATE)).isEqualTo("2024-03-04");
            assertThat(rows.next().cells()).containsExactly("", null);
            assertThat(rows.next().cells()).containsExactly(null, null);
            assertThat(rows.next().cells()).containsExactly(" \"é\n\\N", null);
            assertThat(rows.hasNext()).isFalse();
        }
    }

    @Test
    void aQueryCannotWrite() {
        DATABASE.execute("create table kept as select 1 as x");
        assertThatThrownBy(() -> query("delete from kept returning x", FIRST)).hasMessageContaining("read-only");
        assertThatThrownBy(() -> query("commit; delete from kept", FIRST)).hasMessageContaining("must be one select");
        assertThat(DATABASE.rows("select x from kept")).containsExactly("1");
    }

    @Test
    void aMissingColumnIsRefusedAndTheConnectionClosed() throws SQLException {
        Connection connection = DATABASE.connect();
        assertThatThrownBy(() -> QueryRows.open(connection, "select 1 as x", FIRST, NEW_YORK, wanted("id")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("the query's result lacks the column \"id\" (it has \"x\")");
        assertThat(connection.isClosed()).isTrue();
    }

    private static String value(Rows rows, SourceRow row, int position, ColumnType type) throws BadValue {
        return type.read(String.valueOf(row.cells()[position]), rows.notation(position));
    }

    private static List<String> query(String sql, Instant since) throws SQLException {
        return read(QueryRows.open(DATABASE.connect(), sql, since, NEW_YORK, List.of()));
    }

    private static RowSettings settings(String zone) {
        return Sources.settings(Sources.USUAL, ZoneId.of(zone), "dd/MM/yyyy", null);
    }

    /** Hides the driver, so that only standard JDBC is used. */
    private static Connection asOtherDatabase(Connection real) throws SQLException {
        TestDatabase.rows(real, "select set_config('TimeZone', 'America/New_York', false)");
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, args) -> method.getName().equals("isWrapperFor") ? false : method.invoke(real, args));
    }
}
