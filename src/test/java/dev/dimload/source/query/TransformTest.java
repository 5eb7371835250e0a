package dev.dimload.source.query;

import static dev.dimload.source.Sources.read;
import static dev.dimload.source.Sources.wanted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.TestDatabase;
import dev.dimload.feed.RowSettings;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import dev.dimload.source.Sources;
import dev.dimload.value.ColumnType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransformTest {
    private static final TestDatabase DATABASE = TestDatabase.create();

    private final Path folder;
    private final Connection connection = DATABASE.connect();
    private final List<SourceRow> misshapen = new ArrayList<>();

    TransformTest(@TempDir Path folder) throws SQLException {
        this.folder = folder;
        TestDatabase.rows(connection, "select set_config('TimeZone', 'UTC', false)");
        connection.setAutoCommit(false);
    }

    @BeforeAll
    static void createTables() {
        DATABASE.execute("""
                create table prices as select 'bolt' as part, 2.5 as price;
                create function wipe() returns int language sql as 'delete from prices returning 1'""");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    @Test
    void aSelectDerivesFiltersAndJoins() throws SQLException {
        Transform.Result result = apply(
                "Ref,Part,Order Qty\n1,bolt,4\n2,bolt,0\n",
                "select ref, order_qty::int * price as total from incoming join prices using (part)"
                        + " where order_qty <> '0' and '{\"a\":1}'::jsonb ? 'a'; -- done");
        assertThat(result.incoming()).isEqualTo(2);
        assertThat(result.rows().header().names()).containsExactly("ref", "total");
        assertThat(result.rows().sharesConnection()).isTrue();
        assertThat(read(result.rows())).containsExactly("1: 1|10.0");
    }

    @Test
    void theResultTellsWhatWasLeftOutOfTheFileWhatWasRoundedAndHowItEnded() throws SQLException, BadRow {
        Rows rows = apply("a,b\n---,---\n1,98", "table incoming").rows();
        CellReader.of(rows, "b", ExpectedHeader.of("b")).value(rows.next(), ColumnType.ofCatalog("numeric(3,-1)"));
        assertThat(rows.textEnd()).isEqualTo(new Rows.TextEnd.InValue(3, "98"));
        assertThat(rows.notes())
                .containsExactly(
                        "left out, as not data: line 2 \"---,---\"",
                        "1 value of b was rounded to the column's scale, as \"98\" to 100");
    }

    @Test
    void cellsArriveCleanedAndOtherwiseAsWritten() throws SQLException {
        assertThat(read(apply("a,b\n\\N,\u00A0\n\\.,\"x\ty\r\nz\"\n", "table incoming -- all")
                        .rows()))
                .containsExactly("1: \\N|null", "2: \\.|x\ty\r\nz");
    }

    @Test
    void misshapenRowsAreHandedBackWithTheirLines() throws SQLException {
        assertThat(apply("a,b\n1\n2,x\0\n3,y\n4,z\n", "table incoming").incoming())
                .isEqualTo(2);
        assertThat(misshapen)
                .map(row -> row.line() + " " + row.problem())
                .containsExactly(
                        "2 has 1 cell, but the header has 2",
                        "3 has \"x\\u0000\" under b, which holds a NUL byte, which PostgreSQL cannot store");
    }

    @Test
    void theSelectSeesTheFeedsZoneAndDateOrderWhileTheLoadKeepsItsOwn() throws SQLException {
        String sql = "select day::timestamptz as at, n from incoming, generate_series(1, 5000) n order by n desc";
        try (Rows rows = apply("day\n03/04/2024\n", sql).rows()) {
            for (int n = 5000; n > 0; n--) {
                assertThat(rows.next().cells()).containsExactly("2024-04-02 15:00:00+00", String.valueOf(n));
                if (n % 1000 == 0) {
                    String write = "update prices set price = price returning current_setting('TimeZone')";
                    assertThat(TestDatabase.rows(connection, write)).containsExactly("UTC");
                }
            }
            assertThat(rows.hasNext()).isFalse();
        }
    }

    @Test
    void itCanRunAgainWithOrWithoutARollback() throws SQLException {
        Savepoint start = connection.setSavepoint();
        apply("a\n1\n", "table incoming").rows().close();
        connection.rollback(start);
        apply("a\n2\n", "table incoming").rows().close();
        assertThat(read(apply("a\n3\n", "table incoming").rows())).containsExactly("1: 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select wipe() from incoming",
                "with gone as (delete from prices returning part) select * from gone",
                "select 1; delete from prices",
                "select nothing from incoming"
            })
    void aSelectThatWritesOrIsWrongFails(String sql) throws SQLException {
        Savepoint start = connection.setSavepoint();
        assertThatThrownBy(() -> apply("a\n1\n", sql)).isInstanceOf(SQLException.class);
        connection.rollback(start);
        assertThat(TestDatabase.rows(connection, "delete from prices returning part"))
                .containsExactly("bolt");
    }

    @Test
    void theResultMustHaveTheFeedsColumnsOnce() {
        assertThatThrownBy(() -> apply("a\n1\n", "select a, a from incoming"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("the transform's result has a name twice");
    }

    private Transform.Result apply(String content, String sql) throws SQLException {
        RowSettings settings = Sources.settings(Sources.USUAL, ZoneId.of("Asia/Tokyo"), "dd/MM/yyyy", sql);
        SourceFile file = Sources.file(folder, content);
        try (Rows rows = Sources.open(new SourceFile(file.path(), file.name(), file.size(), settings, List.of()))) {
            return Transform.apply(
                    connection, Transform.Select.of(settings, Instant.EPOCH), rows, settings, wanted(), misshapen::add);
        }
    }
}
