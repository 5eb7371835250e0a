package dev.dimload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.TestHome.Result;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    @AutoClose
    private final TestHome home = new TestHome();

    private static final String CARD = "{key: [id], columns: {id: {}, tier: {}}}";

    @Test
    void aTableThatIsNotThereYetIsFineAndIsNotCreated() {
        home.feed("card", CARD);

        assertThat(home.run("check"))
                .isEqualTo(new Result(0, "card  ok          card is not there yet; the first load creates it\n", ""));
        assertThat(home.rows("select to_regclass('card')")).containsExactly("-");
    }

    @Test
    void doubledCurrentRowsOverlapsAndALaggingSequenceAreBadData() {
        home.feed("card", CARD).load("card", "c_2024-01-01.csv", "id,tier\nA,red\n");
        home.execute("insert into card values (9, 'A', 'blue', '2024-02-01Z', null, true, false)");

        assertThat(home.run("check", "card")).isEqualTo(new Result(1, """
                card  bad data    public.card, key "A": it has two current rows or more; leave only one of them current
                card  bad data    public.card, key "A": the version from 2024-02-01 00:00:00+00 overlaps the one before it
                card  bad data    public.card: the sequence public.card_card_sk_seq lags behind the table (next 2, highest key 9); \
                the next load moves it on, or run: select setval('public.card_card_sk_seq', 9)
                """, ""));
    }

    @Test
    void aChangedKeyIsAWrongFeed() {
        home.feed("card", CARD).load("card", "c.csv", "id,tier\nA,red\n");
        home.feed("card", CARD.replace("[id]", "[tier]"));

        assertThat(home.run("check"))
                .isEqualTo(new Result(
                        2,
                        "card  wrong feed  key is [tier], but public.card was loaded by the key [id]; put that back, or load a new table\n",
                        ""));
    }

    @Test
    void aTypeThatDiffersAndAMissingIndexAreOnlyAdvice() {
        home.execute("create table card (id int, tier text)");
        home.feed("card", "{key: [id], columns: {id: {type: bigint}, tier: {scd: 1}}}");

        assertThat(home.run("check")).isEqualTo(new Result(0, """
                card  ok          card
                card  advice      id is read as integer, its type in the table, not as the feed's bigint
                card  advice      public.card has no index on id, so each load scans it; this would help: \
                create index on "public"."card" ("id")
                """, ""));
    }

    @Test
    void aFactsColumnsAndLookupsMustBeThere() {
        home.execute("create table sale (n int primary key, amounts int, day_sk int, shop text not null)");
        home.feed("sale", """
                kind: fact
                key: [n]
                columns: {n: {}, amount: {}}
                lookups: {day_sk: {table: days, key: [day], surrogate: id, from: [day]}}
                """);

        assertThat(home.run("check")).isEqualTo(new Result(2, """
                sale  wrong feed  lookup day_sk: the database has no table days
                sale  wrong feed  public.sale has no column amount; did you mean amounts?
                sale  wrong feed  public.sale.shop is NOT NULL with no default, and the feed does not fill it; \
                add it to the feed, or give it a default
                """, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            query: "select 1 / (random() * 0)::int as id where now() > :since;" | 0 | is not there yet
            query: "select id from nowhere"                    | 2 | source.query: relation "nowhere" does not exist
            query: "select 1 as code"                          | 2 | source.query: the query's result lacks the column "id"
            transform: "select any_header as id from incoming" | 0 | is not there yet
            transform: "select id from incoming join nowhere using (id)" | 2 | source.transform: relation "nowhere" does not exist
            transform: "select id from incoming", header: [code] | 2 | source.transform: column "id" does not exist
            """)
    void aQueryOrTransformIsPlannedButNotRun(String source, int exit, String said) {
        home.feed("card", "{key: [id], columns: {id: {}}, source: {" + source + "}}");

        Result check = home.run("check");

        assertThat(check.all()).contains(said);
        assertThat(check.exit()).isEqualTo(exit);
    }
}
