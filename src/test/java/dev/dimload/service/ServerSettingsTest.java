package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dimload.TestHome;
import dev.dimload.problem.Outage;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.TestServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that are not set up like the embedded one. */
class ServerSettingsTest {
    private final Scene scene = new Scene();
    private final TestHome home = scene.home;

    @AfterEach
    void close() throws Exception {
        scene.close();
    }

    @ParameterizedTest
    @CsvSource({
        "synchronous_commit, off, on", "synchronous_commit, remote_apply, remote_apply",
                "synchronous_commit, local, local",
        "xmloption, document, content", "xmlbinary, hex, base64", "transform_null_equals, on, off",
        "timezone_abbreviations, India, Default", "lc_monetary, POSIX, C", "gin_fuzzy_search_limit, 1, 0",
        "idle_session_timeout, 600000, 0", "exit_on_error, on, off"
    })
    void aSettingIsPinnedButNeverWeakened(String setting, String given, String inForce) {
        alterDatabase("set " + setting + " = '" + given + "'");

        assertThat(Session.<List<String>>read(
                        scene.database(),
                        session -> session.list("select current_setting(?)", row -> row.getString(1), setting)))
                .containsExactly(inForce);
    }

    @Test
    void unchangedRowsStayUnchangedHoweverTheServerPrintsValues() {
        home.execute("""
                create table member (member_sk serial primary key, id integer, rate float8, term interval, code bytea,
                                     note text, valid_from timestamptz, valid_to timestamptz, is_current boolean)""");
        home.feed("member", "key: [id]\ncolumns: {id: {}, rate: {}, term: {}, code: {}, note: {}}\n");
        String file = "id,rate,term,code,note\n1,0.30000000000000004,-1 2:00:00,\\x61,\n";
        home.load("member", "a_2024-01-01.csv", file);
        Stream.of(
                        "extra_float_digits = 0",
                        "IntervalStyle = sql_standard",
                        "bytea_output = escape",
                        "array_nulls = off",
                        "quote_all_identifiers = on")
                .forEach(setting -> alterDatabase("set " + setting));

        assertThat(home.load("member", "a_2024-02-01.csv", file).counts()).isEqualTo("read=1 unchanged=1");
    }

    @Test
    void loadingGoesOnWhenADatabaseIsWritableAgain() throws IOException {
        scene.seed();
        alterDatabase("set default_transaction_read_only = on");
        scene.serve();
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.awaitLogged("read-only transaction");

        alterDatabase("reset default_transaction_read_only");

        scene.awaitDone("a.csv");
        assertThat(scene.versions()).containsExactly("1|Ada");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0A000", "01002"})
    void aTriggersErrorFailsTheFileInItsOwnWords(String state) throws IOException {
        scene.seed();
        home.execute("""
                create function veto() returns trigger language plpgsql as $$ begin raise 'no renaming' using errcode = '%s'; end $$;
                create trigger veto before update on member for each row execute function veto()""".formatted(state));
        scene.drop("a.csv", "id,name\n0,Renamed\n");

        assertThat(scene.once().statuses()).containsExactly("failed");
        assertThat(home.read("inbox/member/failed/2_a.csv.error.txt")).contains("no renaming");
    }

    @Test
    void aStatementPreparedBeforeItsTableChangedIsNoFaultOfTheFile() {
        home.execute("create table wide as select 1 as a");
        Database database = scene.database();
        try (Session session = new Session(database)) {
            IntStream.range(0, 10).forEach(i -> session.number("select * from wide"));
            session.commit();
            home.execute("alter table wide add b int");
            session.number("select 1");

            assertThatThrownBy(() -> session.number("select * from wide")).isInstanceOf(Outage.class);
        }
        assertThat(Session.<Long>read(database, session -> session.number("select * from wide")))
                .isEqualTo(1);
    }

    @Test
    void aDemandForTlsHoldsForTheWarehouseAndForASource() throws IOException {
        assumeTrue(home.rows("show ssl").equals(List.of("off")), "the test server offers TLS");
        String plain = home.database().url().replaceFirst("\\?.*", "");
        home.env().put("PGSSLMODE", "require");
        home.feed(
                "member",
                Scene.MEMBER.replace("settle: 100ms", "query: 'select 1 as id, 2 as name', url: '" + plain + "'"));

        scene.useDatabase(plain);
        assertThat(home.run("sql", "select 1").all()).contains("does not support SSL");
        scene.useDatabase(plain + "?sslmode=disable");
        assertThat(home.run("load", "member").all()).contains("source.url", "does not support SSL");
    }

    @Test
    void theEmbeddedServerIsNotMovedByTheEnvironment() {
        scene.useDatabase("embedded");
        home.env()
                .putAll(Map.of(
                        "PGSSLMODE", "verify-full", "PGSSLCRL", "revoked.crl", "PGUSER", "ann", "PGSERVICE", "none"));

        assertThat(home.run("sql", "select current_user").all()).contains("postgres");
    }

    @Test
    void aWrongCamelSettingIsTheUsersToMend() {
        home.write("application.properties", "camel.main.noSuchSetting = 1\n");

        TestHome.Result result = scene.once();

        assertThat(result.exit()).as(result.all()).isEqualTo(2);
        assertThat(result.all()).hasLineCount(1).contains("application.properties", "noSuchSetting");
    }

    private void alterDatabase(String how) {
        TestServer.administer("alter database " + home.database().name() + " " + how);
    }
}
