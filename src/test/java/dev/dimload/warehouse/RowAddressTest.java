package dev.dimload.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import dev.dimload.feed.TableName;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.problem.Outage;
import dev.dimload.warehouse.server.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are found again by a key where the table has one, and never once another program has changed them. */
class RowAddressTest extends WithHome {
    private static final String SHOP = """
            key: code
            system: {valid_from: since, valid_to: until}
            columns: {code: {}, phone: {scd: 1, overwrite: all}, area: {}}""";
    private static final String SALE =
            "{kind: fact, key: [till, n], columns: {till: {}, n: {type: integer}, total: {}}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id int primary key, code text not null unique                                       | id
            id int, code text not null, day date not null, unique (code, day), unique (id)      | code day
            id int not null, code text, unique (id) include (code)                              | id
            id int unique                                                                       |
            id int primary key deferrable                                                       |
            id int not null); create unique index on t (id) where (id > 0                       |
            id int not null); create unique index on t (abs(id)                                 |
            id int primary key); create table child () inherits (t                              |
            id int primary key) partition by hash (id                                           | id
            """)
    void onlyAKeyThatAlwaysTellsRowsApartServes(String definition, @Nullable String key) {
        home.execute("create table t (" + definition + ")");

        List<String> found = inSession(
                session -> TableColumn.names(RowAddress.of(table(session)).key()));

        assertThat(String.join(" ", found)).isEqualTo(StringUtils.defaultString(key));
    }

    @ParameterizedTest
    @ValueSource(strings = {", id serial primary key", ", primary key (code, since)", ", id serial", ""})
    void lateRowsAndUndoReachTheRightVersionsUnderAnyKey(String key) {
        loadShops(key);
        List<String> before = whole("shop");

        home.load("shop", "2024-03-01.csv", "code,phone,area\nA 1,333,Lakes\n");
        home.load("shop", "2024-01-01.csv", "code,phone,area\nA 1,111,Coast\nB,222,Moor\n");

        assertThat(home.rows("select code, phone, area, since, until from shop order by code, since"))
                .containsExactly(
                        "A 1|333|Coast|2024-01-01|2024-03-01",
                        "A 1|333|Lakes|2024-03-01|-",
                        "B|222|Moor|2024-01-01|2024-02-01",
                        "B|222|Hills|2024-02-01|-");
        undo("shop");
        undo("shop");
        assertThat(whole("shop")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {", id serial primary key", ", primary key (code, since)", ""})
    void aVersionThatWasChangedMeanwhileIsNotOverwritten(String key) throws SQLException {
        loadShops(key);

        TestHome.Result result = Rival.overtakes(
                home,
                "update shop set phone = 'by hand' where code = 'B'",
                () -> home.tryLoad("shop", "2024-03-01.csv", "code,phone,area\nA 1,8,Coast\nB,9,Hills\n"));

        assertThat(result.err()).contains("another program changed the table public.shop");
        assertThat(home.rows("select code, phone from shop order by 1")).containsExactly("A 1|111", "B|by hand");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "create table sale (till text, n int, total text)"})
    void aFactThatWasChangedMeanwhileIsNotOverwritten(String ownTable) throws SQLException {
        home.execute(ownTable);
        home.feed("sale", SALE).load("sale", "1.csv", "till,n,total\nfront desk,1,a\nfront desk,2,b\n");
        String again = "till,n,total\nfront desk,1,c\nfront desk,2,d\n";

        TestHome.Result result = Rival.overtakes(
                home, "update sale set total = 'by hand' where n = 2", () -> home.tryLoad("sale", "2.csv", again));

        assertThat(result.err()).contains("another program changed the table public.sale");
        assertThat(whole("sale")).containsExactly("front desk|1|a", "front desk|2|by hand");
        home.load("sale", "2.csv", again);
        assertThat(whole("sale")).containsExactly("front desk|1|c", "front desk|2|d");
    }

    @Test
    void aColumnThatWasRetypedSinceItWasReadIsNoticed() {
        home.execute("create table t (n bigint)");
        Table read = inSession(RowAddressTest::table);
        home.execute("alter table t alter n type double precision");

        inSession(session -> assertThatThrownBy(() -> Catalog.checkUnaltered(session, read))
                .isInstanceOf(Outage.class)
                .hasMessage("another program altered the table public.t during the load"));
    }

    /** One server runs the statements that are meant for Citus just as well. */
    @ParameterizedTest
    @EnumSource(Layout.Kind.class)
    void ofRowsThatAreExactlyAlikeOnlyThePickedOnesChange(Layout.Kind kind) {
        home.execute("""
                create table t (n numeric, note json, mark text, twice numeric generated always as (n * 2) stored);
                insert into t select 1.0, '{}' from generate_series(1, 5);
                insert into t values (1.00, '{}'), (1.0, '[]'), (1.0, null)""");
        String alike = " from t where n::text = '1.0' and note::text = '{}' limit 2";

        List<Long> reached = inSession(session -> {
            RowAddress address = RowAddress.of(laidOut(table(session), kind));
            long deleted = PickedRows.pick(session, address, "select " + address.selected() + alike)
                    .delete();
            long updated = PickedRows.pick(
                            session,
                            address,
                            "select " + address.selected() + ", 'x' || row_number() over () as mark" + alike)
                    .update(address.table().require(List.of("mark")));
            return List.of(deleted, updated);
        });

        assertThat(reached).containsExactly(2L, 2L);
        assertThat(home.rows("select * from t"))
                .containsExactlyInAnyOrder(
                        "1.0|{}|-|2.0",
                        "1.0|{}|x1|2.0",
                        "1.0|{}|x2|2.0",
                        "1.00|{}|-|2.00",
                        "1.0|[]|-|2.0",
                        "1.0|-|-|2.0");
    }

    private void loadShops(String key) {
        home.execute("create table shop (code text, phone text, area text, since date, until date" + key + ")");
        home.feed("shop", SHOP).load("shop", "2024-02-01.csv", "code,phone,area\nA 1,111,Coast\nB,222,Hills\n");
    }

    private <T> T inSession(Function<Session, T> work) {
        try (Database database = LedgerSchema.open(home.path(), home.env());
                Session session = new Session(database)) {
            T result = work.apply(session);
            session.commit();
            return result;
        }
    }

    private static Table table(Session session) {
        return Catalog.find(session, new TableName(null, "t")).orElseThrow();
    }

    private static Table laidOut(Table table, Layout.Kind kind) {
        return new Table(
                table.oid(),
                table.name(),
                table.columns(),
                false,
                true,
                true,
                false,
                false,
                List.of(),
                List.of(),
                new Layout(kind, null, null),
                0);
    }
}
