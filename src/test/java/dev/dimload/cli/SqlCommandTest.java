package dev.dimload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.TestHome.Result;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SqlCommandTest {
    @AutoClose
    private final TestHome home = new TestHome();

    @Test
    void severalStatementsPrintTheirResultsAndAreCommitted() {
        Result result = home.run("sql", """
                -- a comment first
                create table t (n int, name text, at timestamptz);
                insert into t values (1, '日本', '2024-03-01 12:00+02'), (200, e'a;\\n\\x1b', null);
                select * from t order by n; delete from t where '{}'::jsonb ? 'x'; -- and last""");

        assertThat(result).isEqualTo(new Result(0, """
                done
                2 rows affected

                  n  name        at
                ---  ----------  ----------------------
                  1  日本        2024-03-01 10:00:00+00
                200  a;\\n\\u001B
                (2 rows)

                0 rows affected
                """, ""));
        assertThat(home.rows("select count(*) from t")).containsExactly("2");
    }

    @Test
    void anErrorIsOneLineAndKeepsNothing() {
        Result result = home.run("sql", "create table t (name text); select nme from t");

        assertThat(result)
                .isEqualTo(
                        new Result(
                                1,
                                "done\n",
                                "dimload: column \"nme\" does not exist. Perhaps you meant to reference the column \"t.name\". The transaction was rolled back\n"));
        assertThat(home.rows("select to_regclass('t')")).containsExactly("-");
    }

    @Test
    void aStatementThatCannotRunInATransactionWorksAloneAndBesideABrokenFeedFile() {
        home.feed("broken", "key: [");

        assertThat(home.run("sql", "vacuum pg_am")).isEqualTo(new Result(0, "done\n", ""));
    }

    @Test
    void aLongResultHasOneHeading() {
        List<String> lines = home.run("sql", "select md5(i::text) as hash from generate_series(1, 100000) i")
                .out()
                .lines()
                .toList();

        assertThat(lines).hasSize(100_003).containsOnlyOnce("hash").endsWith("(100,000 rows)");
    }

    @Test
    void theUrlOfANamedWarehouseHasNoPassword() {
        assertThat(home.run("sql", "--url").out())
                .contains(home.database().name())
                .doesNotContainPattern("//[^/]*:[^/]*@");
    }

    @Test
    void aMistypedOptionIsNotTakenForAComment() {
        assertThat(home.run("sql", "--ulr").exit()).isEqualTo(2);
    }
}
