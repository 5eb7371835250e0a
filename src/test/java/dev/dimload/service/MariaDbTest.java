package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries on a MariaDB whose own zone is two hours east of UTC. */
class MariaDbTest {
    private static final List<SystemServer> STARTED = new ArrayList<>();
    private static String url = "";

    private final Scene scene = new Scene();

    @BeforeAll
    static void start() throws IOException, SQLException {
        SystemServer server = new SystemServer("mariadbd");
        STARTED.add(server);
        server.start(List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + server.folder(),
                "--socket=" + server.folder().resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + server.port(),
                "--skip-grant-tables",
                "--innodb-log-file-size=4M",
                "--default-time-zone=+02:00"));
        url = "jdbc:mariadb://127.0.0.1:" + server.port() + "/hr?createDatabaseIfNotExist=true";
        execute("select 1");
    }

    @AfterAll
    static void stop() {
        STARTED.forEach(SystemServer::close);
    }

    @AfterEach
    void close() throws Exception {
        scene.close();
    }

    @Test
    void typedValuesArriveAsTheirValues() throws SQLException {
        execute("""
                create table typed (id int, built year, flag bit(1), mask bit(12), grade tinyint(1), spent time,
                                    pay decimal(12, 3), stamped timestamp(6) null, clock datetime)""", "set time_zone = '+00:00'", """
                insert into typed values (1, 2024, 1, 2049, 5, '30:15:00', 1234.567, '2024-10-27 00:30:00.25', '2024-03-10 02:30'),
                    (2, null, null, null, null, null, null, null, null),
                    (3, 1999, 0, 0, 0, '01:00', -0.001, '2024-10-27 01:30', '1500-01-01')""");
        scene.home.feed("member", """
                key: [id]
                timezone: Europe/Berlin
                columns: {id: {type: integer}, built: {type: integer}, flag: {type: boolean}, mask: {type: integer},
                  grade: {type: integer}, spent: {}, pay: {type: numeric}, stamped: {type: timestamptz}, clock: {type: timestamp}}
                source: {query: select * from typed, url: '%s'}
                """.formatted(url));

        TimeZone usual = TimeZone.getDefault();
        try {
            // This zone has no 02:30 on 10 March 2024.
            TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
            assertThat(load()).isEqualTo("read=3 new=3");
        } finally {
            TimeZone.setDefault(usual);
        }

        assertThat(scene.home.rows(
                        "select built, flag, mask, grade, spent, pay, stamped, clock from member order by id"))
                .containsExactly(
                        "2024|t|2049|5|30:15:00|1234.567|2024-10-27 00:30:00.25+00|2024-03-10 02:30:00",
                        "-|-|-|-|-|-|-|-",
                        "1999|f|0|0|01:00:00|-0.001|2024-10-27 01:30:00+00|1500-01-01 00:00:00");
    }

    @ParameterizedTest
    @CsvSource({
        "timestamp, UTC, 12",
        "timestamp, America/New_York, 12",
        "timestamp, Pacific/Kiritimati, 12",
        "datetime, UTC, 12",
        "datetime, Europe/Berlin, 11"
    })
    void sinceFindsExactlyTheLaterRows(String type, String zone, String utcHour) throws SQLException {
        execute(
                "create or replace table staff (id int, name text, at " + type + " null)",
                "set time_zone = '+00:00'",
                "insert into staff values (1, 'Ada', '2024-03-01 12:00'), (2, 'Ben', '2024-03-01 11:59')");
        scene.home.feed("member", """
                key: [id]
                timezone: %s
                effective: {column: at}
                columns: {id: {type: integer}, name: {}}
                source: {query: 'select * from staff where at >= :since', url: '%s'}
                """.formatted(zone, url));
        assertThat(load()).isEqualTo("read=2 new=2");

        execute("set time_zone = '+00:00'", "insert into staff values (3, 'Cy', '2024-03-01 12:01')");

        assertThat(load()).isEqualTo("read=2 new=1 unchanged=1");
        assertThat(scene.home.rows("select valid_from from member where id = 3"))
                .containsExactly("2024-03-01 " + utcHour + ":01:00+00");
    }

    @Test
    void aStopEndsTheQueryInHandAndEntersNothing() {
        scene.seed();
        scene.home.feed("member", """
                key: [id]
                columns: {id: {type: integer}, name: {}}
                source: {query: 'select 1 as id, sleep(3600) as name', url: '%s', schedule: '* * * * * ?'}
                """.formatted(url));
        Scene.Service service = scene.serve();
        Scene.until(MariaDbTest::hasSleepingQuery);

        service.close();

        Scene.until(() -> !hasSleepingQuery());
        assertThat(scene.ledger()).isEmpty();
    }

    private static boolean hasSleepingQuery() throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            return statement
                    .executeQuery("select 1 from information_schema.processlist where state = 'User sleep'")
                    .next();
        }
    }

    private String load() {
        TestHome.Result result = scene.home.run("load", "member", "--json");
        assertThat(result.exit()).as(result.all()).isZero();
        return result.counts();
    }

    private static void execute(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
