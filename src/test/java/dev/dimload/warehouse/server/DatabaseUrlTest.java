package dev.dimload.warehouse.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://ann:pw@db/dw                         | db:5432       | dw    | ann      | pw
            postgres://ann:p%40s%2Fs+%C3%A9@db:6432/my%20dw   | db:6432       | my dw | ann      | p@s/s+é
            postgresql://ann:p@s/s?#:100%@db/dw               | db:5432       | dw    | ann      | p@s/s?#:100%
            jdbc:postgresql://db/dw?user=ann@corp&password=a+b| db:5432       | dw    | ann@corp | a b
            postgresql://ann@[::1]:5433                       | [::1]:5433    | ann   | ann      | from-env
            postgresql://ann@a,b:2/dw                         | a:5432,b:2    | dw    | ann      | from-env
            postgresql:///dw?host=db&port=7&user=ann          | db:7          | dw    | ann      | from-env
            """)
    void readsTheFormsThatPeopleWrite(String text, String hosts, String database, String user, String password) {
        assertThat(DatabaseUrl.parse(text, Map.of("PGPASSWORD", "from-env")))
                .isEqualTo(new DatabaseUrl(hosts, database, user, password, Map.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://ann:s3cret@db/dw",
                "ann:s3cret@db/dw",
                "postgresql://ann:s3cret/dw",
                "postgresql://ann:s3cret@db:99999/dw",
                "postgresql://db/dw?password=a&s3cret",
                "jdbc:postgresql://db/dw;password=s3cret",
                "jdbc:postgresql://db/dw&password=s3@s3cret"
            })
    void refusesAMalformedUrlWithoutQuotingIt(String text) {
        assertThatThrownBy(() -> DatabaseUrl.parse(text, Map.of()))
                .isInstanceOf(WrongSetup.class)
                .hasMessageStartingWith("cannot read the database URL")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void givesEachClientOnlyTheSettingsThatItKnows() {
        DatabaseUrl url =
                DatabaseUrl.parse("jdbc:postgresql://db/dw?user=ann&password=pw&ssl=true&connect_timeout=3", Map.of());

        assertThat(url.forClients()).isEqualTo("postgresql://ann@db:5432/dw?sslmode=verify-full");
        assertThat(url.jdbcUrl()).isEqualTo("jdbc:postgresql://db:5432/dw");
        assertThat(url.driverProperties()).containsEntry("connectTimeout", "3").containsEntry("password", "pw");
    }

    @Test
    void theUrlWinsOverItsServiceWhichWinsOverTheVariables(@TempDir Path home) throws IOException {
        Files.writeString(
                home.resolve(".pg_service.conf"), "[other]\nport=1\n[dw]\n# ours\nhost=a,::1\nport=7,8\ndbname=x\n");
        Map<String, String> env = Map.of(
                "HOME",
                home.toString(),
                "PGSERVICE",
                "dw",
                "PGHOST",
                "b",
                "PGUSER",
                "ann",
                "PGSSLMODE",
                "verify-full",
                "PGREQUIREAUTH",
                "scram-sha-256",
                "PGCHANNELBINDING",
                "require");

        DatabaseUrl url = DatabaseUrl.parse("postgresql:///dw?sslmode=require", env);

        assertThat(url).hasToString("postgresql://ann@a:7,[::1]:8/dw");
        assertThat(url.driverProperties())
                .containsEntry("sslmode", "require")
                .containsEntry("requireAuth", "scram-sha-256")
                .containsEntry("channelBinding", "require");
        assertThatThrownBy(() -> DatabaseUrl.parse("postgresql://?service=gone", env))
                .hasMessageContaining("PGSERVICEFILE");
    }

    @Test
    void aRootCertificateIsCheckedUnderRequireAsPsqlDoes(@TempDir Path home) throws IOException {
        Map<String, String> env = Map.of("HOME", home.toString(), "PGREQUIRESSL", "1");
        assertThat(DatabaseUrl.parse("postgresql://db/dw", env).driverProperties())
                .containsEntry("sslmode", "require");

        Path root = Files.createFile(
                Files.createDirectory(home.resolve(".postgresql")).resolve("root.crt"));

        assertThat(DatabaseUrl.parse("postgresql://db/dw", env).driverProperties())
                .containsEntry("sslmode", "verify-ca")
                .containsEntry("sslrootcert", root.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "PGSSLCRL, revoked.crl, sslcrl", "PGSSLCRLDIR, revoked, sslcrldir", "PGSSLCERTMODE, require, sslcertmode",
        "PGSSLMINPROTOCOLVERSION, TLSv1.3, ssl_min_protocol_version", "PGSSLSNI, 0, sslsni",
                "PGSSLMODE, requir, sslmode"
    })
    void aSecuritySettingThatTheDriverCannotHonourIsRefused(String variable, String value, String setting) {
        assertThatThrownBy(() -> DatabaseUrl.parse("postgresql://db/dw", Map.of(variable, value)))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContaining(setting + " (" + variable + ")");
        assertThatThrownBy(() -> DatabaseUrl.parse("postgresql://db/dw?" + setting + "=" + value, Map.of()))
                .isInstanceOf(WrongSetup.class);
    }

    @Test
    void aSourceGetsTheSecuritySettingsButNotTheWarehousesLogin() {
        Map<String, String> env =
                Map.of("PGSSLMODE", "verify-full", "PGPASSWORD", "ours", "PGPORT", "7", "PGSSLCRL", "x");

        DatabaseUrl url = DatabaseUrl.parse("postgresql://ann@hr/hr?sslcrl=", LibpqEnvironment.forSources(env));

        assertThat(url.hosts()).isEqualTo("hr:5432");
        assertThat(url.driverProperties())
                .containsEntry("sslmode", "verify-full")
                .doesNotContainKey("password");
    }
}
