package dev.dimload.source.delimited;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Files as other systems export them, through the commands and into the table. */
class ExportsTest extends WithHome {
    private static final String PAY = "{key: [id], %s columns: {id: {}, amount: {type: 'numeric(9,2)'}}}";

    @Test
    void escapesAndNullsAreReadAsMySqlWritesThem() {
        home.feed("item", "{key: [id], source: {escape: '\\', nulls: [\"\\0\"]}, columns: {id: {}, a: {}}}");
        home.load("item", "a.csv", "id,a\n1,\"12\\\" long\"\n2,in\\,out\n3,D:\\\\tmp\n4,\\N\n5,\0\n");

        assertThat(home.rows("select id, a from item order by 1"))
                .containsExactly("1|12\" long", "2|in,out", "3|D:\\tmp", "4|-", "5|-");
    }

    @Test
    void anUnnamedLastColumnIsReadByItsNumberInATransformToo() {
        home.feed("one", "{key: [id], columns: {id: {}, side: {from: column_3}}}");
        home.feed(
                "two",
                "{key: [id], source: {transform: 'select id, column_3 as side from incoming'}, columns: {id: {}, side: {}}}");
        for (String feed : new String[] {"one", "two"}) {
            home.load(feed, "a.csv", "id,amount,\nA,5,\nB,7,CR\nC,8\n");
            assertThat(home.rows("select id, side from " + feed + " order by 1"))
                    .containsExactly("A|-", "B|CR", "C|-");
        }
    }

    @Test
    void twoCurrenciesInAColumnFailTheFileWhateverRejectsAreAllowed() {
        home.feed("pay", PAY.formatted("max_rejects: 5,"));
        home.load("pay", "a.csv", "id,amount\nA,($36.70)\nB,5\nC,$1\n");

        assertFails(
                home.tryLoad("pay", "b.csv", "id,amount\nD,$5\nE,5 €\n"),
                "line 3, column amount",
                "currency",
                "line 2");
        assertThat(home.rows("select id, amount from pay order by 1")).containsExactly("A|-36.70", "B|5.00", "C|1.00");
    }

    @Test
    void aMemberThatIsTakenForSmallPrintIsNotRetired() {
        home.feed("pay", PAY.formatted("snapshot: true, max_rejects: 1,"));
        home.load("pay", "2024-01-01.csv", "id,amount\nNote: paid,1\nA,2\n");

        assertThat(home.load("pay", "2024-02-01.csv", "id,amount\nA,2\nNote: paid,\n")
                        .counts())
                .contains("rejected=1");
        assertThat(home.rows("select id from pay where is_current order by 1")).containsExactly("A", "Note: paid");
    }

    @Test
    void twoDigitYearsFallInTheSpanThatTheFeedSets() {
        home.feed("staff", """
                {key: [id], source: {date_format: dd/MM/yy, two_digit_years_from: 1925}, columns: {id: {}, born: {type: date}}}""");
        home.load("staff", "a.csv", "id,born\nA,01/02/25\nB,01/02/24\n");

        assertThat(home.rows("select born from staff order by id")).containsExactly("1925-02-01", "2024-02-01");
    }

    @Test
    void whatInitGuessedMergesNoMembersAndDropsNoZero() {
        init("id,zip\n7,10115\n8,NULL\n");
        home.load("item", "b.csv", "id,zip\n007,0\n");

        assertFails(home.tryLoad("item", "c.csv", "id,zip\n9,02134\n"), "02134", "leading_zeros");
        assertThat(home.rows("select id, zip + 1 from item order by 1")).containsExactly("007|1", "7|10116", "8|-");
    }

    @Test
    void initReadsAFileWithNoNames() {
        init("1|^17\" LCD^|^11-JAN-99^|\n2|^a|b^||\n", "--header", "id,title,since");

        assertThat(home.rows("select id, title, since from item order by 1"))
                .containsExactly("1|17\" LCD|1999-01-11", "2|a|b|-");
    }

    private void init(String sample, String... options) {
        String file = home.write("item.csv", sample).toString();
        TestHome.Result result = home.run(Stream.concat(Stream.of("init", file, "--key", "id"), Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.exit()).as(result.all()).isZero();
        home.load("item", "a.csv", sample);
    }
}
