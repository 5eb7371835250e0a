package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.api.Test;

/** A ledger that recorded neither which load had a former column, nor when an erasure was lifted. */
class Version9LedgerTest extends WithHome {
    @Test
    void anyLoadMayHaveHadAFormerColumn() {
        String feed = "{kind: fact, append: true, columns: {code: {}%s}}";
        home.feed("item", feed.formatted("")).load("item", "1.csv", "code\nA\n");
        home.feed("item", feed.formatted(", state: {}")).load("item", "2.csv", "code,state\nA,wrong\n");
        home.feed("item", feed.formatted(""));
        succeeds("replay", "item");

        goBackToVersion9();

        assertThat(refused("undo", "item")).contains("differ only in state");
    }

    @Test
    void erasuresStayInForceOrLifted() {
        home.feed("staff", "{key: id, columns: {id: {}, name: {scd: 1}}}");
        home.load("staff", "a.csv", "id,name\n1,a\n2,b\n");
        succeeds("erase", "staff", "1", "2");
        succeeds("erase", "staff", "2", "--lift");

        goBackToVersion9();

        assertThat(succeeds("replay", "staff")).contains("no difference");
        assertThat(home.rows("select key, lifted_after from dimload.erasure order by 1"))
                .containsExactly("{1}|-", "{2}|1");
        home.load("staff", "b.csv", "id,name\n1,c\n2,d\n");
        assertThat(home.rows("select id, name from staff order by id")).containsExactly("1|-", "2|d");
        assertThat(succeeds("replay", "staff")).contains("no difference");
    }

    private void goBackToVersion9() {
        home.execute("""
                alter table dimload.former_shape drop load_id;
                alter table dimload.erasure add lifted boolean;
                update dimload.erasure set lifted = lifted_after is not null;
                alter table dimload.erasure drop lifted_after, alter lifted set not null, add primary key (feed, key);
                alter table dimload.input drop rules, drop rejected, drop source_rules, drop transform, drop result_columns, drop result_digest;
                drop table dimload.lookup_answer, dimload.inference;
                delete from dimload.flyway_schema_history where version::int > 9""");
    }
}
