package dev.dimload.service;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.TestHome;
import dev.dimload.warehouse.Rival;
import dev.dimload.warehouse.server.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused on a Citus cluster, and what keeps a load whole there. */
class CitusTest {
    private static final String SHOP = "{key: code, columns: {code: {}, phone: {scd: 1}, area: {}}}";
    private static final String SALE =
            "{kind: fact, key: n, time: day, columns: {n: {type: integer}, day: {type: date}, total: {%s}}, lookups: {shop_sk: {dimension: shop, from: code}}}";
    private static final String HEADER = "n,day,total,code\n";
    private static final List<String> SALES = List.of("1|2024-01-10|a|1", "2|2024-03-10|b|1");

    @AutoClose
    private TestHome home;

    @BeforeEach
    void loadStar() {
        home = new TestHome(TestDatabase.onCluster());
        home.feed("shop", SHOP).feed("sale", SALE.formatted(""));
        home.load("shop", "2024-01-01.csv", "code,phone,area\nA,1,Coast\nB,2,Hills\n");
        home.load("sale", "1.csv", HEADER + "1,2024-01-10,a,A\n2,2024-03-10,b,A\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            shop | select create_distributed_table('shop', 'shop_sk')                                  | a dimension must be whole on each node
            shop | alter table shop drop constraint shop_pkey; select create_reference_table('shop')   | public.shop has no primary key
            shop | select create_distributed_table('sale', 'shop_sk')                                  | public.sale is distributed by shop_sk
            sale | select create_distributed_table('sale', 'shop_sk')                                  | public.sale is distributed by shop_sk
            sale | select create_distributed_table('sale', null)                                       | is sharded by schema or by range
            sale | set citus.shard_replication_factor = 2; select create_distributed_table('sale', 'n') | has several copies of each shard
            sale | select create_reference_table('dimload.journal')                                    | Citus manages dimload.journal
            """)
    void aLayoutThatCannotBeKeptRightIsRefused(String feed, String layout, String cause) {
        home.execute(layout);
        List<String> shops = whole("shop");

        TestHome.Result load = home.tryLoad(
                feed,
                "2024-02-01.csv",
                feed.equals("shop") ? "code,phone,area\nA,1,Lakes\n" : HEADER + "3,2024-01-10,c,B\n");

        assertThat(load.exit()).as(load.all()).isEqualTo(2);
        assertThat(load.err()).contains(cause);
        assertThat(home.run("check").all()).contains(cause);
        assertThat(whole("shop")).isEqualTo(shops);
        assertThat(whole("sale")).isEqualTo(SALES);
    }

    @Test
    void aCalendarsKeyNeverChangesAndSoMayDistribute() {
        home.feed("days", "{kind: calendar, from: 2024-01-01, to: 2024-01-31}");
        home.feed(
                "call",
                "{kind: fact, append: true, columns: {day: {type: date}}, lookups: {day_sk: {dimension: days, from: day}}}");
        home.load("call", "1.csv", "day\n2024-01-01\n");
        home.execute("select create_reference_table('days'), create_distributed_table('call', 'day_sk')");

        home.load("call", "2.csv", "day\n2024-01-02\n2024-01-02\n");
        home.run("undo", "call", "--load", "3");

        assertThat(whole("call")).containsExactly("2024-01-02|20240102", "2024-01-02|20240102");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create_distributed_table('call', 'code')",
                "create_distributed_table('call', 'file')",
                "create_reference_table('call')"
            })
    void twinsAreToldApartOnEveryShard(String layout) {
        String call = "{kind: fact, append: true, columns: {code: {}%s}}";
        home.feed("call", call.formatted(", file: {}")).load("call", "3.csv", "code,file\nA,3\nA,3\n");
        home.execute(
                "alter table call alter file set default 'it''s ?', add state text default 'new'; select " + layout);
        List.of(4, 5, 6).forEach(n -> home.load("call", n + ".csv", "code,file\nA," + n + "\n"));
        home.feed("call", call.formatted(""));

        home.run("undo", "call");
        home.run("undo", "call", "--load", "3");

        assertThat(home.run("undo", "call").err()).contains("differ only in file");
        assertThat(whole("call")).containsExactly("A|4|new", "A|5|new");
    }

    @Test
    void aWorkerIsNoPlaceToLoadThrough() {
        distributeBy("n");
        home.env().put("DIMLOAD_DATABASE_URL", home.database().cluster().workerUrl());

        assertThat(home.tryLoad("sale", "2.csv", HEADER + "3,2024-01-10,c,B\n").err())
                .contains("give dimload the coordinator's URL");
        assertThat(whole("sale")).isEqualTo(SALES);
    }

    @Test
    void aFactCannotChangeOrLackItsDistributionColumn() {
        distributeBy("total");

        assertThat(home.tryLoad("sale", "2.csv", HEADER + "1,2024-01-11,a,A\n2,2024-03-10,c,A\n")
                        .err())
                .contains("line 3: total would change from \"b\" to \"c\" for the key \"2\"");
        assertThat(home.tryLoad("sale", "3.csv", HEADER + "3,2024-01-11,,A\n").err())
                .contains("line 2", "total", "is empty");
        assertThat(whole("sale")).isEqualTo(SALES);
    }

    @Test
    void aReplayCannotMoveARowThatHasAPrimaryKeyToAnotherShard() {
        home.execute("alter table sale add primary key (n, total)");
        distributeBy("total");
        home.feed("sale", SALE.formatted("from: code"));

        assertThat(home.run("replay", "sale").err()).contains("would need another total", "Nothing was changed");
        assertThat(whole("sale")).isEqualTo(SALES);
    }

    @Test
    void undoStopsBeforeAForeignKeyWouldTakeRowsOfAnotherTableAlong() {
        distributeBy("n");
        home.load("shop", "2024-02-01.csv", "code,phone,area\nC,3,Moor\n");
        home.execute("""
                create table visit (n int, shop_sk bigint references shop on delete cascade);
                select create_distributed_table('visit', 'n');
                insert into visit values (1, 3)""");

        assertThat(home.run("undo", "shop").err()).contains("visit refers to rows that undo would remove");
        assertThat(whole("visit")).containsExactly("1|3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"create_distributed_table('sale', 'n')", "create_reference_table('sale')"})
    void aDroppedDimensionComesBackUnderItsFacts(String layout) {
        home.execute("select create_reference_table('shop'), " + layout);
        home.load("sale", "2.csv", HEADER + "3,2024-01-10,c,Z\n");
        List<String> shops = whole("shop");
        home.execute("drop table shop; insert into sale values (4, '2024-01-10', 'd', 99)");

        TestHome.Result replay = home.run("replay", "shop", "--force");

        assertThat(replay.exit()).as(replay.all()).isZero();
        assertThat(home.rows("select * from shop where shop_sk > 0 order by 1")).isEqualTo(shops);
        assertThat(home.rows("select n, shop_sk from sale order by 1")).containsExactly("1|1", "2|1", "3|3", "4|-1");
    }

    @Test
    void factsAreFollowedIntoTheTableThatCitusMakesInTheirPlace() {
        distributeBy("n");
        home.execute("select alter_distributed_table('sale', distribution_column := 'day')");

        home.load("shop", "2024-02-01.csv", "code,phone,area\nA,1,Lakes\n");

        assertThat(whole("sale")).containsExactly("1|2024-01-10|a|1", "2|2024-03-10|b|3");
    }

    @Test
    void aRowThatWasChangedMeanwhileIsNotOverwritten() throws SQLException {
        distributeBy("n");

        TestHome.Result shop = Rival.overtakes(
                home,
                "update shop set phone = 'by hand' where code = 'A'",
                () -> home.tryLoad("shop", "2024-02-01.csv", "code,phone,area\nA,9,Coast\n"));
        TestHome.Result sale = Rival.overtakes(
                home,
                "update sale set total = 'by hand' where n = 1",
                () -> home.tryLoad("sale", "2.csv", HEADER + "1,2024-01-10,z,A\n"));

        assertThat(shop.err()).contains("another program changed the table public.shop");
        assertThat(sale.err()).contains("another program changed the table public.sale");
        assertThat(home.rows("select phone, total from shop join sale using (shop_sk) where n = 1"))
                .containsExactly("by hand|by hand");
    }

    @Test
    void aLoadThatIsCutOffBeforeItsCommitLeavesNothingOnAnyNode() throws SQLException {
        distributeBy("n");
        String file = IntStream.rangeClosed(1, 3000)
                .mapToObj(n -> n + ",2024-01-10,z,new" + n % 7 + "\n")
                .collect(joining("", HEADER, ""));
        try (Gate gate = new Gate(home.database().connect(), "dimload.load", "true", "")) {
            CompletableFuture<TestHome.Result> load =
                    CompletableFuture.supplyAsync(() -> home.tryLoad("sale", "2.csv", file));
            gate.awaitHeld();
            home.execute(
                    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'");
            assertThat(load.join().exit()).isEqualTo(3);
        }
        assertThat(whole("sale")).isEqualTo(SALES);
        assertThat(home.rows(
                        "select distinct result from run_command_on_placements('shop', 'select count(*) from %s')"))
                .containsExactly("2");

        assertThat(home.load("sale", "2.csv", file).counts()).isEqualTo("read=3000 new=2998 type1=2");
    }

    @Test
    void aLoadWaitsWhileAWorkerHoldsAnEarlierCommitBack() throws SQLException {
        distributeBy("n");
        String file = HEADER + "3,2024-01-10,c,B\n";
        // In the name of a node that does not exist, so that no recovery ends it early.
        String name = "'citus_999_" + ProcessHandle.current().pid() + "_1_1'";
        try (Connection worker = TestServer.connectTo(home.database().cluster().workerUrl());
                Statement statement = worker.createStatement()) {
            statement.execute("begin; prepare transaction " + name);
            TestHome.Result held = home.tryLoad("sale", "2.csv", file);
            statement.execute("commit prepared " + name);

            assertThat(held.exit()).isEqualTo(3);
            assertThat(held.err()).contains("a Citus worker has yet to finish an earlier commit");
        }
        assertThat(home.load("sale", "2.csv", file).counts()).isEqualTo("read=1 new=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: n", "append: true"})
    void anEditOfAFormerColumnIsGuarded(String mode) {
        String sale = SALE.formatted("").replace("key: n", mode);
        home.feed("sale", sale);
        distributeBy("n");
        home.feed("sale", sale.replace(", total: {}", "")).feed("shop", SHOP.replace(", area: {}", ""));
        assertThat(home.run("replay", "sale").exit()).isZero();
        assertThat(home.run("replay", "shop").exit()).isZero();
        home.execute("update sale set total = 'b' where n = 1");

        assertThat(home.run("undo", "sale").err()).contains("values in the column total");
        assertThat(home.feed("sale", sale).run("replay", "sale").err()).contains("in the column total");

        home.execute("update sale set total = 'a' where n = 1");
        assertThat(home.run("undo", "sale").all()).contains("2 rows removed");
        assertThat(home.run("undo", "shop").all()).contains("2 rows removed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: n", "append: true", "replace: [n]"})
    void anEditOfAColumnThatJoinedTheFeedLaterIsGuarded(String mode) {
        String sale = SALE.formatted("").replace("key: n", mode);
        home.feed("sale", sale);
        distributeBy("n");
        home.execute("alter table sale add state text default 'open', add remark text");
        home.feed("sale", sale.replace("total: {}", "total: {}, remark: {}"));
        home.load("sale", "2.csv", "n,day,code,total,remark\n2,2024-02-10,A,c,loaded\n");
        home.execute("update sale set remark = 'typed' where remark = 'loaded'");

        assertThat(home.run("replay", "sale").err()).contains("by hand");

        home.execute("update sale set remark = 'loaded' where remark = 'typed'; update sale set state = 'paid'");
        assertThat(home.run("replay", "sale").all()).contains("no difference");
        assertThat(home.run("undo", "sale", "--load", "2").err()).contains("values in the column state");
        home.execute("update sale set state = default");
        assertThat(home.run("undo", "sale", "--load", "2").exit()).isZero();
        assertThat(home.rows("select n, total, remark from sale")).containsExactly("2|c|loaded");
    }

    private void distributeBy(String column) {
        home.execute("select create_reference_table('shop'), create_distributed_table('sale', '" + column + "')");
    }

    private List<String> whole(String table) {
        return home.rows("select * from " + table + " order by 1");
    }
}
