package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A column's type or a dimension's key has lost something that the kept files still have. */
class MendedTypesTest extends WithHome {
    private static final String COLUMNS = "columns: {id: {}, v: {type: '%s'}}";

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            numeric(10,0) ~ numeric(10,2) ~ 1.25 ~ 1.40
            integer       ~ text          ~ 0107 ~ 107
            real          ~ numeric       ~ 16777216 ~ 16777217
            """)
    void aReplaySaysHowToRetypeAndThenBringsTheValuesBack(String wrong, String right, String first, String second) {
        writeFeeds(wrong);
        for (String feed : new String[] {"item", "sale"}) {
            home.load(feed, "f_2024-01-01.csv", "id,v\nA," + first + "\n");
            home.load(feed, "f_2024-02-01.csv", "id,v\nA," + second + "\nB," + first + "\n");
        }
        writeFeeds(right);

        for (String feed : new String[] {"item", "sale"}) {
            String said = succeeds("replay", feed);
            assertThat(said).contains("no difference", "v is read as " + wrong, "replay --force");
            home.execute(said.substring(said.indexOf("alter table"))
                    .lines()
                    .findFirst()
                    .orElseThrow());
            assertThat(succeeds("replay", feed, "--force")).doesNotContain("alter table");
            assertThat(succeeds("replay", feed)).contains("no difference");
        }

        assertThat(home.history("item", "id, v"))
                .containsExactlyInAnyOrder(
                        "A|" + first + "|2024-01-01|2024-02-01|f",
                        "A|" + second + "|2024-02-01|-|t",
                        "B|" + first + "|2024-02-01|-|t");
        assertThat(whole("sale")).containsExactly("A|" + second, "B|" + first);
    }

    @Test
    void factsFollowAKeyThatGetsItsZerosBackOnceTheyAreReplayedToo() {
        String item = "{key: id, columns: {id: {type: %s}, v: {}}}";
        home.feed("item", item.formatted("integer"));
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {item_sk: {dimension: item, from: [id]}}}");
        home.load("item", "i_2024-01-01.csv", "id,v\n007,x\n8,y\n");
        home.load("sale", "1.csv", "n,id\n1,007\n2,8\n");
        home.feed("item", item.formatted("text"));
        home.execute("alter table item alter id type text");

        assertThat(succeeds("replay", "item")).contains("replay those facts too");
        succeeds("replay", "sale");

        assertThat(home.rows("select n, id, v from sale join item using (item_sk) order by 1"))
                .containsExactly("1|007|x", "2|8|y");
    }

    @Test
    void aKeyGetsAnotherPartOnceItsTableIsDroppedAndItsFactsAreReplayed() {
        String item = "{key: %s, columns: {id: {}, site: {}}}";
        home.feed("item", item.formatted("id"));
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {item_sk: {dimension: item}}}");
        home.load("item", "i_2024-01-01.csv", "id,site\n1,north\n");
        home.load("item", "i_2024-02-01.csv", "id,site\n1,south\n");
        home.load("sale", "1.csv", "n,id,site\n1,1,north\n2,1,south\n3,9,north\n");
        home.feed("item", item.formatted("[id, site]"));
        assertWrongSetup(home.run("replay", "item"), "was loaded by the key [id]");

        home.execute("drop table item");
        succeeds("replay", "item", "--force");
        succeeds("replay", "sale", "--force");

        assertThat(
                        home.rows(
                                "select n, id, site, is_inferred from sale full join item using (item_sk) where item_sk > 0 order by 1"))
                .containsExactly("1|1|north|f", "2|1|south|f", "3|9|north|t");
    }

    @Test
    void noOldKeyPassesForAMemberOnceAnotherColumnIsTheKey() {
        String item = "{key: %s, columns: {id: {}, code: {type: bigint}}}";
        home.feed("item", item.formatted("id"));
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {item_sk: {dimension: item}}}");
        home.load("item", "i_2024-01-01.csv", "id,code\n1,2\n2,1\n");
        home.load("sale", "1.csv", "n,id,code\n1,1,2\n2,P,9\n");
        home.feed("item", item.formatted("code"));
        home.execute("drop table item");

        assertThat(refused("replay", "item")).contains("whose member the ledger cannot tell");
        assertThat(succeeds("replay", "item", "--force")).contains("2 facts took the unknown member");
        succeeds("replay", "sale", "--force");

        assertThat(home.rows(
                        "select n, id, code from sale full join item using (item_sk) where item_sk > 0 order by 1"))
                .containsExactly("1|1|2", "2|-|9", "-|2|1");
    }

    private void writeFeeds(String type) {
        home.feed("item", "{key: id, " + COLUMNS.formatted(type) + "}");
        home.feed("sale", "{kind: fact, key: id, " + COLUMNS.formatted(type) + "}");
    }
}
