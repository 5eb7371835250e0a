package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A trigger that drops a row, and row security that hides one. */
class HeldBackRowsTest extends WithStar {
    private void veto(String event, String table, String condition) {
        home.execute("""
                create function veto() returns trigger language plpgsql as $$ begin return null; end $$;
                create trigger veto before %s on %s for each row when (%s) execute function veto()""".formatted(event, table, condition));
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 1500})
    void aDroppedMemberFailsItsFile(int rows) {
        veto("insert", "shop", "new.code = 'S3'");

        assertFails(
                home.tryLoad("shop", "2024-02-01.csv", numbered("code,area", 1, rows, n -> "S" + n + ",Fens")),
                "public.shop took " + (rows - 1) + " of " + rows,
                "trigger");
        assertThat(whole("shop")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 1500})
    void aDroppedFactFailsItsFile(int rows) {
        veto("insert", "sale", "new.n = 12");

        assertFails(
                home.tryLoad("sale", "2.csv", numbered("n,day,shop", 11, 10 + rows, n -> n + ",2024-01-10,A")),
                "public.sale took",
                "trigger");
        assertThat(whole("sale")).hasSize(3);
    }

    @Test
    void aFactThatCannotBeRepointedFailsTheDimensionsFile() {
        veto("update", "sale", "true");

        assertFails(home.tryLoad("shop", "2024-02-01.csv", A_MOVES), "public.sale held back");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "[n]"})
    void aFactThatCannotBeReplacedIsNotCountedTwice(String replace) {
        home.feed("sale", SALE.replace("key: n", "replace: " + replace));
        veto("delete", "sale", "old.n = 2");

        assertFails(home.tryLoad("sale", "2.csv", SALES), "public.sale held back");
    }

    @Test
    void aTableThatHidesRowsFromTheRoleIsRefused() {
        String role = home.database().name();
        home.execute("""
                create role %1$s login password 'secret'; grant usage on schema dimload to %1$s;
                grant all on all tables in schema public, dimload to %1$s; grant all on all sequences in schema public, dimload to %1$s;
                alter table shop enable row level security; create policy some_rows on shop using (code <> 'A')""".formatted(role));
        home.env().put("DIMLOAD_DATABASE_URL", home.database().url().replaceFirst("//.*@", "//" + role + ":secret@"));
        try {
            assertWrongSetup(
                    home.tryLoad("shop", "2024-02-01.csv", A_MOVES), "row security", "public.shop", "bypassrls");
            assertWrongSetup(home.tryLoad("sale", "2.csv", SALES), "row security");

            home.execute("create policy all_rows on shop to " + role + " using (true)");
            home.load("shop", "2024-02-01.csv", A_MOVES);
            assertThat(areas("sale", "shop")).containsExactly("Coast", "Lakes", "Hills");
        } finally {
            home.execute("drop owned by " + role + "; drop role " + role);
        }
    }
}
