package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.warehouse.server.TestServer;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrivilegesTest {
    private static final String PASSWORD = "hunter2";

    private final String role = "loader_" + UUID.randomUUID().toString().replace("-", "");
    private final Scene scene = new Scene();

    @BeforeEach
    void grantWhatTheDocsList() throws IOException {
        String database = scene.home.database().name();
        scene.home.execute(
                "revoke all on database " + database + " from public; revoke all on schema public from public");
        scene.home.execute(Docs.block("operations.md", "create role loader")
                .replace("loader", role)
                .replace("warehouse", database)
                .replace("...", PASSWORD));
        logIn(PASSWORD);
    }

    @AfterEach
    void dropRole() throws Exception {
        scene.close();
        TestServer.administer("drop role " + role);
    }

    @Test
    void theDocumentedGrantsAreEnoughForEveryKindOfLoadAndForUndo() throws IOException {
        scene.home.feed("member", Scene.MEMBER + "snapshot: '*full*'\n");
        scene.home.feed("sale", Scene.SALE.replace("100ms", "100ms, transform: select * from incoming"));
        scene.drop("1_2024-01-01.csv", Scene.members(2000, "Ada") + "1,Again\n");
        scene.drop("2_full_2024-03-01.csv", Scene.members(1999, "Ben"));
        scene.drop("sale", "s.csv", "id,sold_on,member\n1,2024-02-15,1\n2,2024-02-15,5000\n3,2024-02-15,\n");
        assertThat(scene.once().statuses()).containsExactly("loaded", "loaded", "loaded");

        scene.home.load("member", "late_2024-02-01.csv", "id,name\n1,Late\n");
        assertThat(scene.home.rows("select name from sale s join member using (member_sk) where s.id = 1"))
                .containsExactly("Late");

        assertThat(scene.home.run("undo", "member").exit()).isZero();
        assertThat(scene.home.run("undo", "sale").exit()).isZero();
    }

    @Test
    void aMissingGrantIsOneSentenceAndTheFileWaitsForIt() throws IOException {
        scene.home.execute("""
                create table member (member_sk serial primary key, id integer, name text,
                                     valid_from timestamptz, valid_to timestamptz, is_current boolean)""");
        scene.drop("a.csv", "id,name\n1,Ada\n");

        assertThat(scene.once().exit()).isEqualTo(2);
        assertThat(scene.logged("lacks a grant")).singleElement().asString().contains("member");
        assertThat(scene.waiting()).containsExactly("a.csv");

        scene.home.execute(Docs.block("operations.md", "on dim_customer")
                .replace("loader", role)
                .replace("dim_customer_customer", "member_member")
                .replace("dim_customer", "member"));
        scene.drop("b.csv", "id,name\n1,Adele\n");
        assertThat(scene.once().statuses()).containsExactly("loaded", "loaded");
        assertThat(scene.home.run("undo", "member").exit()).isZero();
        assertThat(scene.versions()).containsExactly("1|Ada");
    }

    @ParameterizedTest
    @ValueSource(strings = {"serial", "bigint generated always as identity"})
    void theDocumentedGrantsLetALoadMoveALaggingSequenceOn(String key) throws IOException {
        scene.home.execute("""
                create table dim_customer (customer_sk %s primary key, id integer, name text,
                                           valid_from timestamptz, valid_to timestamptz, is_current boolean);
                insert into dim_customer overriding system value values (50, 1, 'Ada', '2020-01-01', null, true)""".formatted(key));
        scene.home.execute(Docs.block("operations.md", "on dim_customer").replace("loader", role));
        scene.home.feed("customer", Scene.MEMBER + "table: dim_customer\n");
        scene.home.execute("revoke update on sequence dim_customer_customer_sk_seq from " + role);
        TestHome.Result lacking = scene.home.tryLoad("customer", "a.csv", "id,name\n2,Ben\n");
        assertThat(lacking.exit()).isEqualTo(2);
        assertThat(lacking.err()).contains("grant update on sequence ", "dim_customer_customer_sk_seq to " + role);

        scene.home.execute(Docs.block("operations.md", "on dim_customer").replace("loader", role));
        scene.home.load("customer", "a.csv", "id,name\n2,Ben\n");

        assertThat(scene.home.rows("select customer_sk, name from dim_customer order by 1"))
                .containsExactly("50|Ada", "51|Ben");
    }

    @Test
    void aWrongPasswordIsOneSentenceThatDoesNotShowIt() throws IOException {
        logIn("mistyped");
        scene.drop("a.csv", "id,name\n1,Ada\n");

        TestHome.Result result = scene.once();

        assertThat(result.exit()).isEqualTo(3);
        assertThat(result.all())
                .hasLineCount(1)
                .contains("refused the password")
                .doesNotContain("mistyped");
        assertThat(scene.waiting()).containsExactly("a.csv");
    }

    private void logIn(String password) {
        scene.useDatabase(scene.home.database().url().replaceFirst("//.*@", "//" + role + ":" + password + "@"));
    }
}
