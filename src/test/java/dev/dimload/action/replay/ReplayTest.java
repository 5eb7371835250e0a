package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest extends WithHome {
    private static final String SHOP = "{key: code, columns: {code: {}, area: {scd: %s}}}";
    private static final String SALE =
            "{kind: fact, key: n, %s columns: {n: {type: integer}, day: {type: date}}, lookups: {shop_sk: {dimension: shop, from: [code]}}}";
    private static final String AREAS =
            "select n, code, area, is_inferred from sale left join shop using (shop_sk) order by n";

    @BeforeEach
    void writeFeeds() {
        home.feed("shop", SHOP.formatted(2)).feed("sale", SALE.formatted("time: day,"));
    }

    @Test
    void aHandEditIsListedAndOverwrittenOnlyByForce() {
        shops();
        home.execute("update shop set area = 'Mine' where code = 'B'; delete from shop where area = 'Coast'");

        assertThat(refused("replay", "shop"))
                .contains("changed by hand in public.shop: \"A\", \"B\"", "--force", "Nothing was changed");
        succeeds("replay", "shop", "--force");

        assertThat(home.rows("select shop_sk, code, area from shop order by 1"))
                .containsExactly("1|A|Coast", "2|B|Hills", "3|A|Lakes");
    }

    @Test
    void aHandEditThatABuriedUndoDoesNotTouchStays() {
        shops();
        home.load("shop", "s_2024-04-01.csv", "code,area\nC,Moors\n");
        home.execute("update shop set area = 'Mine' where code = 'B'");

        succeeds("undo", "shop", "--load", "2");

        assertThat(home.history("shop", "code, area"))
                .containsExactly("A|Coast|2024-01-01|-|t", "B|Mine|2024-01-01|-|t", "C|Moors|2024-04-01|-|t");
        assertThat(home.run("status").out()).contains("load 2 was taken back");
        assertThat(refused("undo", "shop", "--load", "2")).contains("no load 2 in force");
    }

    @Test
    void versionsFromBeforeDimloadStayAndTheirTableNeedsNoSurrogateKey() {
        home.execute("""
                create table shop (code text, area text, valid_from date, valid_to date, note text);
                insert into shop values ('A', 'Old', '2020-01-01', '2021-01-01', 'x'), ('A', 'Older', '2021-01-01', null, 'y')""");
        shops();
        home.load("shop", "s_2024-04-01.csv", "code,area\nA,Moors\nB,Hills\n");

        assertThat(succeeds("replay", "shop")).contains("no difference");
        succeeds("undo", "shop", "--load", "1");

        assertThat(home.rows("select * from shop order by 1, 3"))
                .containsExactly(
                        "A|Old|2020-01-01|2021-01-01|x",
                        "A|Older|2021-01-01|2024-03-01|y",
                        "A|Lakes|2024-03-01|2024-04-01|-",
                        "A|Moors|2024-04-01|-|-",
                        "B|Hills|2024-03-01|-|-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop table shop", "truncate shop restart identity"})
    void aLostDimensionComesBackWithItsKeysPlaceholdersAndUnknownMember(String loss) {
        home.load("sale", "1.csv", "n,day,code\n1,2024-02-10,B\n2,2024-02-10,Z\n3,2024-02-10,\n");
        shops();
        home.load("sale", "2.csv", "n,day,code\n4,2024-02-10,A\n5,2024-03-10,A\n");
        List<String> before = home.rows("table shop order by 1");
        home.execute(loss);

        assertThat(home.tryLoad("shop", "s_2024-05-01.csv", "code,area\nC,Moors\n")
                        .all())
                .contains("dimload replay shop");
        succeeds("replay", "shop");

        assertThat(home.rows("table shop order by 1")).isEqualTo(before);
        succeeds("check");
        home.load("shop", "s_2024-05-01.csv", "code,area\nZ,Moors\nC,Moors\n");
        assertThat(home.rows(AREAS))
                .containsExactly("1|B|Hills|f", "2|Z|Moors|f", "3|-|-|f", "4|A|Coast|f", "5|A|Lakes|f");
    }

    @Test
    void factsOfVersionsThatDoNotComeBackStayWithTheirMember() {
        shops();
        home.load("sale", "1.csv", "n,day,code\n1,2024-02-10,A\n2,2024-03-10,A\n3,2024-03-10,B\n");
        home.execute("drop table shop");
        home.feed("shop", SHOP.formatted(1));

        succeeds("replay", "shop");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Lakes|f", "2|A|Lakes|f", "3|B|Hills|f");
    }

    @Test
    void factsWhoseMemberCannotBeToldNeedForceAndAReplayOfTheirOwn() {
        shops();
        home.load("sale", "1.csv", "n,day,code\n1,2024-02-10,A\n2,2024-03-10,B\n");
        home.execute("drop table shop; update dimload.created set members = null, digests = null");

        assertThat(refused("replay", "shop")).contains("the ledger cannot tell", "--force");
        assertThat(succeeds("replay", "shop", "--force")).contains("1 fact took the unknown member");
        succeeds("replay", "sale", "--force");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Coast|f", "2|B|Hills|f");
    }

    @Test
    void aColumnThatWasAddedBetweenLoadsIsNotExpectedOfOlderFiles() {
        shops();
        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}}}");
        home.load("shop", "s_2024-04-01.csv", "code,area,size\nA,Lakes,1\n");

        assertThat(succeeds("replay", "shop")).contains("no difference");
        assertThat(succeeds("replay", "shop")).contains("no difference");

        home.feed("shop", "{key: code, columns: {code: {}, area: {}, size: {}, rank: {}}}");
        assertThat(refused("replay", "shop")).contains("s_2024-01-01.csv (load 1) fails", "rank");
        assertThat(
                        home.rows(
                                "select count(*) from information_schema.columns where column_name = 'rank' and table_name = 'shop'"))
                .containsExactly("0");
    }

    @Test
    void aForcedLoadIsReplayedAsForcedAndNewBadRowsAreNamed() {
        String snapshot =
                "{key: code, snapshot: true, max_deletes: 0, max_rejects: 1, columns: {code: {}, area: {type: %s}}}";
        home.feed("shop", snapshot.formatted("text"));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,1\nB,two\nC,3\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nA,1\n", "--force");
        home.execute("drop table shop");
        home.feed("shop", snapshot.formatted("integer"));

        assertThat(succeeds("replay", "shop"))
                .contains("s_2024-01-01.csv (load 1) now has 1 bad row, the first at line 3");
        assertThat(home.history("shop", "code, area"))
                .containsExactly("A|1|2024-01-01|-|t", "C|3|2024-01-01|2024-02-01|f");
    }

    @Test
    void factsWithNoTimeKeepTheVersionOfTheirDay() {
        home.feed("sale", SALE.formatted(""));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("sale", "1.csv", "n,day,code\n1,,A\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Lakes\n");
        home.load("sale", "2.csv", "n,day,code\n2,,A\n");

        assertThat(succeeds("replay", "sale")).contains("no difference");
        assertThat(succeeds("replay", "shop")).contains("no difference");
        succeeds("undo", "sale");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Coast|f");
    }

    @ParameterizedTest
    @ValueSource(strings = {"asc", "desc"})
    void ofFactsThatDifferInTheirVersionAloneUndoTakesTheLoadsOwn(String storedOrder) {
        home.feed("sale", SALE.formatted("").replace("key: n", "append: true"));
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("sale", "1.csv", "n,day,code\n1,,A\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Lakes\n");
        home.load("sale", "2.csv", "n,day,code\n1,,A\n2,,A\n");
        home.load("sale", "3.csv", "n,day,code\n3,,A\n");
        home.execute("with gone as (delete from sale returning *) insert into sale select * from gone order by shop_sk "
                + storedOrder);

        succeeds("undo", "sale", "--load", "4");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Coast|f", "3|A|Lakes|f");
    }

    @Test
    void aBuriedFactLoadGivesBackTheRowsThatItReplaced() {
        home.execute(
                "create table pay (id int generated always as identity, day date, total int, note text); insert into pay (day, total, note) values ('2024-01-01', 1, 'mine')");
        home.feed("pay", "{kind: fact, replace: [day], columns: {day: {}, total: {}}}");
        home.load("pay", "1.csv", "day,total\n2024-01-01,99\n");
        home.load("pay", "2.csv", "day,total\n2024-01-02,2\n");
        home.load("pay", "3.csv", "day,total\n2024-01-02,3\n");

        assertThat(succeeds("undo", "pay", "--load", "1", "--dry-run")).contains("would undo", "(2024-01-01,99)");
        succeeds("undo", "pay", "--load", "1");
        assertThat(home.rows("table pay order by day")).containsExactly("1|2024-01-01|1|mine", "4|2024-01-02|3|-");

        succeeds("undo", "pay");
        assertThat(home.rows("select day, total from pay order by day"))
                .containsExactly("2024-01-01|1", "2024-01-02|2");
    }

    @Test
    void aFactThatWasEditedByHandIsListed() {
        home.feed("pay", "{kind: fact, append: true, columns: {n: {}, total: {}}}");
        home.load("pay", "1.csv", "n,total\n1,10\n2,20\n");
        home.execute("update pay set total = '11' where n = '1'");

        assertThat(refused("replay", "pay")).contains("changed by hand", "(1,10)");
        succeeds("replay", "pay", "--force");
        assertThat(home.rows("table pay order by 1")).containsExactly("1|10", "2|20");

        home.execute("drop table pay");
        succeeds("replay", "pay");
        assertThat(home.rows("table pay order by 1")).containsExactly("1|10", "2|20");
    }

    @Test
    void aRowWithNoDigestIsOverwrittenOnlyByForceButMayGainHistory() {
        home.feed("shop", SHOP.formatted(1));
        shops();
        home.execute("update dimload.created set members = null, digests = null");
        home.feed("shop", SHOP.formatted(2));
        succeeds("replay", "shop", "--dry-run");

        home.execute("update shop set area = 'Mine' where code = 'B'");

        assertThat(refused("replay", "shop")).contains("may have been changed by hand: \"B\".", "--force");
        succeeds("replay", "shop", "--force");
        assertThat(home.history("shop", "code, area"))
                .containsExactly("A|Coast|2024-01-01|2024-03-01|f", "A|Lakes|2024-03-01|-|t", "B|Hills|2024-01-01|-|t");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void versionsThatBecomeOneKeepTheEarlierRowWhereverItIsStored(int moved) {
        home.feed(
                "log",
                "{key: code, effective: {column: at}, delete: {column: op, values: D}, columns: {code: {}, area: {}}}");
        home.load("log", "1.csv", "code,at,area,op\nA,2024-01-17,Coast,\nA,2024-01-19,,D\nA,2024-01-20,Coast,\n");
        home.execute(
                "update log set log_sk = -log_sk where log_sk = %1$d; update log set log_sk = %1$d where log_sk < 0"
                        .formatted(moved));
        home.load("log", "2.csv", "code,at,area,op\nA,2024-01-10,Coast,\nA,2024-01-19,Coast,\n");

        assertThat(home.rows("select log_sk, valid_from::date, valid_to::date from log order by 1"))
                .containsExactly("1|2024-01-10|-", "2|2024-01-20|2024-01-20");
        assertThat(succeeds("replay", "log")).contains("no difference");
    }

    @Test
    void aTableOfManyBatchesIsCheckedAndMergedWhole() {
        home.feed("shop", SHOP.formatted(1));
        home.load("shop", "s_2024-01-01.csv", numbered("code,area", 1, 8000, n -> n + ",Coast"));
        home.load(
                "shop",
                "s_2024-03-01.csv",
                numbered("code,area", 1, 8000, n -> n + (n % 4 == 0 ? ",Hills" : ",Coast")));
        home.feed("shop", SHOP.formatted(2));
        home.execute("update shop set area = 'Mine' where code = '999'");

        assertThat(refused("replay", "shop")).contains("changed by hand in public.shop: \"999\".");
        succeeds("replay", "shop", "--force");

        assertThat(
                        home.rows(
                                "select area, valid_from::date, is_current, count(*) from shop group by 1, 2, 3 order by 1, 2, 3"))
                .containsExactly("Coast|2024-01-01|f|2000", "Coast|2024-01-01|t|6000", "Hills|2024-03-01|t|2000");
        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    @Test
    void loadsThatWereLostWithTheirTableComeBackAfterTheFeedStartedAfresh() {
        shops();
        home.execute("drop table shop");
        assertThat(home.load("shop", "s_2024-05-01.csv", "code,area\nA,Moors\n").all())
                .contains("dimload replay shop --from 1");
        home.load("sale", "1.csv", "n,day,code\n1,2024-02-10,A\n2,2024-06-10,A\n3,2024-02-10,B\n");
        assertThat(succeeds("replay", "shop")).contains("no difference");
        assertThat(refused("replay", "shop", "--from", "3")).contains("load 3 is none that shop lost");

        succeeds("replay", "shop", "--from", "1");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Coast|f", "2|A|Moors|f", "3|B|Hills|f");
        assertThat(succeeds("replay", "shop")).contains("3 loads", "no difference");
        succeeds("undo", "shop");
        assertThat(home.history("shop", "code, area"))
                .containsExactly("A|Coast|2024-01-01|2024-03-01|f", "A|Lakes|2024-03-01|-|t", "B|Hills|2024-01-01|-|t");
    }

    @Test
    void aDimensionThatAFactLoadFoundGoneComesBackWithItsEarlierFacts() {
        shops();
        home.load("sale", "1.csv", "n,day,code\n1,2024-02-10,A\n");
        home.execute("drop table sale, shop");
        home.load("sale", "2.csv", "n,day,code\n2,2024-04-10,A\n");
        assertThat(refused("replay", "shop")).contains("come back with --from 1");

        succeeds("replay", "shop", "--from", "1");
        succeeds("replay", "sale", "--from", "3");

        assertThat(home.rows(AREAS)).containsExactly("1|A|Coast|f", "2|A|Lakes|f");
    }

    @Test
    void appendedFactsThatWereLoadedAgainAfterTheLossDoNotCountTwice() {
        home.feed("click", "{kind: fact, append: true, columns: {page: {}}}");
        home.load("click", "1.csv", "page\nhome\n");
        home.load("click", "2.csv", "page\ncart\n");
        home.execute("truncate click");
        home.load("click", "2.csv", "page\ncart\n");

        succeeds("replay", "click", "--from", "1");

        assertThat(home.rows("select page from click order by 1")).containsExactly("cart", "home");
    }

    private void shops() {
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\nB,Hills\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Lakes\nB,Hills\n");
    }
}
