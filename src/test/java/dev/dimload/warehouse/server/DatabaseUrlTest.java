package dev.dimload.warehouse.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.problem.WrongSetup;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
}
