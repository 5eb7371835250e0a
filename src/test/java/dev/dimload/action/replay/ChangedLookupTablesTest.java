package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Repairs after a table has changed that the feed looks up. */
class ChangedLookupTablesTest extends WithHome {
    private static final String IN_REGION =
            "lookups: {region_id: {table: region, key: [code], surrogate: id, from: [code]%s}}";
    private static final String REGIONS = "select n, region_id from sale order by n";

    @BeforeEach
    void createRegions() {
        home.execute("create table region (id, code) as values (-1, '?'), (1, 'old'), (2, 'north')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            update region set id = 3 - id where id > 0;     '';                  1|2 2|1
            update region set code = 'new' where id = 1;    '';                  2|2 3|1
            delete from region where id = 1;                ', missing: unknown'; 1|-1 2|2 3|-1
            """)
    void factsKeepWhatTheyFoundInATableUnlessForced(String change, String missing, String forced) {
        salesInRegions(missing);
        List<String> before = home.rows(REGIONS);
        home.execute(change);

        assertThat(refused("replay", "sale")).contains("region no longer has the keys that 1.csv (load 1) found in it");
        assertThat(home.rows(REGIONS)).isEqualTo(before);

        succeeds("replay", "sale", "--force");
        assertThat(home.rows(REGIONS)).containsExactly(forced.split(" "));
    }

    @Test
    void aKeyThatATableHasGainedIsFoundAndAnUndoLeavesTheEarlierLoadsAlone() {
        salesInRegions("");
        home.load("sale", "2.csv", "n,code\n4,north\n");
        home.load("sale", "3.csv", "n,code\n5,north\n6,new\n");
        home.execute("delete from region where code = 'old'; insert into region values (3, 'new')");

        succeeds("undo", "sale", "--load", "2");

        assertThat(home.rows(REGIONS)).containsExactly("1|1", "2|2", "5|2", "6|3");
    }

    @Test
    void aLookedUpTableIsKnownUnderAnotherNameUntilItsAnswersArePruned() {
        salesInRegions("");
        home.execute("update region set id = 7 where id = 1; alter table region rename to area");
        home.feed(
                "sale",
                "{kind: fact, key: n, max_rejects: 2, keep: {files: 0d}, columns: {n: {}}, "
                        + IN_REGION.formatted("").replace("table: region", "table: area") + "}");

        assertThat(refused("replay", "sale")).contains("area no longer has the keys");

        succeeds("prune");
        assertThat(home.rows("table dimload.lookup_answer")).isEmpty();
        assertThat(refused(
                        "replay",
                        "sale",
                        "--files",
                        home.path().resolve("given").toString()))
                .contains("cannot tell whether area");
    }

    @Test
    void whatALoadFoundOutlastsItsTable() {
        salesInRegions("");
        home.execute("drop table sale");
        home.load("sale", "2.csv", "n,code\n4,north\n");
        home.execute("update region set id = 7 where id = 1");

        assertThat(refused("replay", "sale", "--from", "1")).contains("region no longer has the keys that 1.csv");
    }

    @Test
    void aDimensionKeepsWhatItFoundToo() {
        home.feed("shop", "{key: n, columns: {n: {}, code: {}}, " + IN_REGION.formatted(", missing: unknown") + "}");
        home.load("shop", "s_2024-01-01.csv", "n,code\n1,old\n2,new\n");
        String regions = "select n, region_id from shop order by n";
        home.execute("insert into region values (3, 'new')");
        succeeds("replay", "shop");
        home.execute("update region set id = 7 where id = 1");

        assertThat(refused("replay", "shop")).contains("region gives other keys");
        String another = "{table: region, key: [code], surrogate: id, from: [code], missing: unknown}";
        home.feed(
                "shop",
                "{key: n, columns: {n: {}, code: {}}, lookups: {region_id: %1$s, other_id: %1$s}}".formatted(another));
        assertThat(refused("replay", "shop")).contains("region gives other keys");
        assertThat(home.rows(regions)).containsExactly("1|1", "2|3");

        succeeds("replay", "shop", "--force");
        assertThat(home.rows(regions)).containsExactly("1|7", "2|3");
    }

    @Test
    void anUndoLeavesTheKeysOfADimensionsOtherRowsAloneAndAReplayLosesNoneOfThem() {
        String feed = "{key: n, max_rejects: 5, columns: {n: {}, code: {scd: %s}}, " + IN_REGION.formatted("") + "}";
        home.feed("shop", feed.formatted(2));
        home.load("shop", "s_2024-01-01.csv", "n,code\n1,old\n");
        home.load("shop", "s_2024-02-01.csv", "n,code\n2,north\n");
        home.load("shop", "s_2024-03-01.csv", "n,code\n2,north\n");
        home.execute("delete from region where id = 1");

        succeeds("undo", "shop", "--load", "2");
        home.feed("shop", feed.formatted(1));
        assertThat(refused("replay", "shop")).contains("it would lose 1 row of s_2024-01-01.csv");

        assertThat(home.rows("select n, region_id from shop order by n")).containsExactly("1|1", "2|2");
    }

    @Test
    void aRowThatComesInDoesNotHideOneThatIsLost() {
        home.feed("shop", "{key: code, columns: {code: {}}}");
        home.feed(
                "sale",
                "{kind: fact, key: n, max_rejects: 1, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code, missing: reject}}}");
        home.load("shop", "s_2024-01-01.csv", "code\nA\nB\nC\n");
        home.load("sale", "1.csv", "n,code\n1,A\n2,D\n");
        home.execute("update shop set code = 'D' where code = 'A'");

        assertThat(refused("replay", "sale")).contains("it would lose 1 row of 1.csv (load 2)");

        assertThat(home.rows("select n from sale")).containsExactly("1");
    }

    private void salesInRegions(String missing) {
        home.feed(
                "sale", "{kind: fact, key: n, max_rejects: 2, columns: {n: {}}, " + IN_REGION.formatted(missing) + "}");
        home.load("sale", "1.csv", "n,code\n1,old\n2,north\n3,new\n");
    }
}
