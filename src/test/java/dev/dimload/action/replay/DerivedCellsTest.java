package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cells that dimload fills without a record of it: their values may go, and an edit of them may not. */
class DerivedCellsTest extends WithHome {
    private static final String SHOP = "{key: code, columns: {code: {}, area: {scd: %d}}}";

    @ParameterizedTest
    @ValueSource(strings = {"replay shop", "undo shop --load 1", "undo shop"})
    void anEditOfACurrentValueFromBeforeItsColumnGoesOnlyByForce(String command) {
        loadAsType2AndThen6();
        succeeds("undo", "shop");
        home.execute("update shop set current_area = 'typed' where area = 'Coast'");
        List<String> before = whole("shop");

        assertThat(refused(command.split(" "))).contains("values in the column current_area", "\"A\"");
        assertThat(whole("shop")).isEqualTo(before);
        succeeds((command + " --force").split(" "));
        assertThat(home.rows("select 1 from shop where current_area = 'typed'")).isEmpty();
    }

    @Test
    void anOlderVersionsValueIsAnEditToo() {
        loadAsType2AndThen6();
        home.execute("update shop set current_area = 'Coast' where code = 'A'");

        assertThat(refused("replay", "shop")).contains("values in the column current_area");
    }

    @Test
    void currentValuesThatWereFilledInAreNoEdits() {
        loadAsType2AndThen6();

        assertThat(succeeds("replay", "shop", "--dry-run")).contains("no difference");
        succeeds("undo", "shop");
        succeeds("undo", "shop", "--load", "2", "--dry-run");
        succeeds("undo", "shop");
        assertThat(home.rows("select code, area, current_area from shop")).containsExactly("A|Coast|Coast");
    }

    @Test
    void undoKeepsACurrentValueThatSomeoneGaveTheirOwnTable() {
        home.execute("create table shop (code text, area text, current_area text, valid_from date, valid_to date)");
        home.feed("shop", SHOP.formatted(2)).load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.feed("shop", SHOP.formatted(6));
        home.execute("update shop set current_area = 'typed'");

        assertThat(refused("undo", "shop")).contains("values in the column current_area");
    }

    @ParameterizedTest
    @ValueSource(strings = {"area = 'typed'", "size = 1"})
    void aReplayFillsAnEditedPlaceholderOnlyByForce(String edit) {
        String shop = "{key: code, %s columns: {code: {}, area: {scd: 6, placeholder: none}, size: {type: integer}}}";
        home.feed("shop", shop.formatted("source: {transform: \"select * from incoming where code = 'A'\"},"));
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,size\nA,Coast,5\nB,Hills,6\n");
        home.load("sale", "1.csv", "n,code\n1,B\n");
        home.feed("shop", shop.formatted(""));
        assertThat(succeeds("replay", "shop", "--dry-run")).contains("1 changed");
        home.execute("update shop set " + edit + " where code = 'B'");

        assertThat(refused("replay", "shop")).contains("by hand", "\"B\"");
        succeeds("replay", "shop", "--force");
        assertThat(home.rows("select area, size from sale join shop using (shop_sk)"))
                .containsExactly("Hills|6");
    }

    @Test
    void aBuriedUndoTakesBackTheCurrentValueThatWasFilledInFromItsLoad() {
        loadAsType2AndThen6();

        succeeds("undo", "shop", "--load", "2");

        assertThat(home.rows("select code, area, current_area from shop order by 1"))
                .containsExactly("A|Coast|Coast", "B|Moors|Moors");
    }

    @Test
    void aPlaceholderIsNoEditWhereItIsEmptyOrTheServerRespellsIt() {
        home.execute("""
                create table shop (shop_sk serial, code text, area text, rent money not null, is_inferred boolean,
                                   valid_from date, valid_to date)""");
        String shop = "{key: code, %s columns: {code: {}, area: {%s}, rent: {placeholder: '0'}}}";
        home.feed("shop", shop.formatted("source: {transform: \"select * from incoming where code = 'A'\"},", ""));
        home.feed("sale", "{kind: fact, key: n, columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area,rent\nA,Coast,5\nB,Hills,6\n");
        home.load("sale", "1.csv", "n,code\n1,B\n");
        home.feed("shop", shop.formatted("", "placeholder: none"));

        succeeds("replay", "shop");

        assertThat(home.rows("select area, rent::numeric from sale join shop using (shop_sk)"))
                .containsExactly("Hills|6.00");
    }

    @Test
    void aPlaceholderThatIsNeverUsedNeedNotFit() {
        home.execute("create table shop (code text, area varchar(3))");
        home.feed("shop", "{key: code, columns: {code: {}, area: {scd: 1, placeholder: pending}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Fen\n");

        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    private void loadAsType2AndThen6() {
        home.feed("shop", SHOP.formatted(2)).load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nA,Hills\n");
        home.feed("shop", SHOP.formatted(6)).load("shop", "s_2024-03-01.csv", "code,area\nB,Moors\n");
    }
}
