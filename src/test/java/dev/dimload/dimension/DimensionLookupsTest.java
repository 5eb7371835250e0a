package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DimensionLookupsTest extends WithHome {
    private static final String PRODUCT =
            "{key: id, %s columns: {id: {}, category: {}, size: {}}, lookups: {category_sk: {dimension: category, from: category %s}}}";
    private static final String STAFF =
            "{key: id, columns: {id: {}, boss: {scd: %s}}, lookups: {boss_sk: {dimension: staff, from: boss %s}}}";
    private static final String NAMES =
            "select id, size, code, name, c.is_inferred from product left join category c using (category_sk) order by 1, 2";
    private static final String BOSSES =
            "select s.id, s.is_inferred, b.id from staff s left join staff b on b.staff_sk = s.boss_sk order by 1, s.valid_from";

    @BeforeEach
    void writeFeeds() {
        home.feed("category", "{key: code, columns: {code: {}, name: {}}}")
                .feed("product", PRODUCT.formatted("", ""))
                .feed("staff", STAFF.formatted(2, ""));
    }

    @Test
    void eachVersionPointsAtTheVersionOfItsStartThroughLateFilesAndUndo() {
        home.load("product", "p_2024-04-01.csv", "id,category,size\nP,C,2\nQ,,1\n");
        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,1\n");
        assertThat(home.rows(NAMES)).containsExactly("P|1|C|-|t", "P|2|C|-|t", "Q|1|-|-|f");

        home.load("category", "c_2024-03-01.csv", "code,name\nC,Drinks\n");
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Beverages\n");
        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Beverages|f", "P|2|C|Drinks|f", "Q|1|-|-|f");

        undo("category");
        undo("product");
        assertThat(home.rows(NAMES)).containsExactly("P|2|C|Drinks|f", "Q|1|-|-|f");
        assertThat(home.run("check").exit()).isZero();
    }

    @Test
    void aHierarchyLoadsInAnyOrderAndIsUndoneWithoutATrace() {
        assertThat(home.load("staff", "s_2024-01-01.csv", "id,boss\nC,B\nB,A\nA,\n")
                        .counts())
                .isEqualTo("read=3 new=3");
        List<String> first = whole("staff");
        home.load("staff", "s_2024-02-01.csv", "id,boss\nC,D\nD,Z\n");
        assertThat(home.rows(BOSSES)).containsExactly("A|f|-", "B|f|A", "C|f|B", "C|f|D", "D|f|Z", "Z|t|-");

        undo("staff");
        assertThat(whole("staff")).isEqualTo(first);
        undo("staff");
        assertThat(whole("staff")).isEmpty();
    }

    @Test
    void aBossWhoWasMisspeltLeavesNoPlaceholderUnlessAFactNeedsIt() {
        home.feed("staff", STAFF.formatted(1, ""))
                .feed("call", "{kind: fact, append: true, lookups: {staff_sk: {dimension: staff}}}");
        home.load("staff", "s_2024-01-01.csv", "id,boss\nA,\nB,X\nC,Y\n");
        home.load("call", "1.csv", "id\nY\n");

        home.load("staff", "s_2024-02-01.csv", "id,boss\nB,A\nC,A\n");

        assertThat(home.rows(BOSSES)).containsExactly("A|f|-", "B|f|A", "C|f|A", "Y|t|-");
    }

    @Test
    void aRejectedRowIsNamedByItsLineAndShieldsItsMemberFromASnapshot() {
        home.feed("product", PRODUCT.formatted("snapshot: true, max_rejects: 2,", ", missing: reject"));
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,C,1\n");

        TestHome.Result result = home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,1\nQ,X,2\nR,,1\n");

        assertThat(result.counts()).isEqualTo("read=3 rejected=2 unchanged=1");
        assertThat(result.all()).contains("line 3", "is not in category");
        assertThat(home.run("replay", "product").all()).contains("no difference");
    }

    @Test
    void aMissingBossUnderRejectFailsTheFile() {
        home.feed("staff", STAFF.formatted(2, ", missing: reject"));

        assertFails(
                home.tryLoad("staff", "1.csv", "id,boss\nB,A\nA,\nC,Z\n"), "key \"C\"", "boss \"Z\" is not in staff");
    }

    @Test
    void aRowLeavesTheUnknownMemberOnceItsKeyHasLoaded() {
        home.feed("product", PRODUCT.formatted("", ", missing: unknown"));
        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,1\n");
        assertThat(home.rows(NAMES)).containsExactly("P|1|-|-|f");

        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");

        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Drinks|f");
    }

    @Test
    void aLookupThatIsAddedOrChangedFillsTheStoredVersions() {
        String bare = "{key: id, columns: {id: {}, category: {}, size: {}} %s}";
        home.feed("product", bare.formatted(""));
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,S\n");
        home.feed("product", PRODUCT.formatted("", ""));
        assertThat(home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,S\n")
                        .counts())
                .isEqualTo("read=1 unchanged=1");
        assertThat(home.rows(NAMES)).containsExactly("P|S|C|-|t");

        home.feed("product", bare.formatted(", lookups: {category_sk: {dimension: category, from: size}}"));

        assertThat(home.run("replay", "product").out()).contains("1 key looked up");
        assertThat(home.rows(NAMES)).containsExactly("P|S|S|-|t");
    }

    @Test
    void aHeaderThatIsNoColumnIsStoredAndStartsNoVersion() {
        home.feed("days", "{kind: calendar, from: 2024-01-01, to: 2024-12-31}").feed("customer", """
                {key: id, columns: {id: {}}, source: {date_format: dd/MM/yyyy},
                 lookups: {first_sk: {dimension: days, from: First Order}}}""");
        home.load("customer", "c_2024-01-01.csv", "id,First Order\nA,03/02/2024\n");

        home.load("customer", "c_2024-02-01.csv", "id,First Order\nA,04/02/2024\n");

        assertThat(home.rows("select id, first_order, first_sk from customer"))
                .containsExactly("A|04/02/2024|20240204");
        assertFails(
                home.tryLoad("customer", "c.csv", "id,First Order\nB,04/02/2025\n"), "line 2", "outside the calendar");
    }

    @Test
    void erasingAKeyErasesWhatItPointedAt() {
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\n");

        assertThat(home.run("erase", "product", "P", "--columns", "category").exit())
                .isZero();

        assertThat(home.rows("select category, category_sk from product")).containsExactly("-|-1");
        assertThat(home.run("replay", "product").all()).contains("no difference");
    }

    @Test
    void aLostDimensionIsRefusedAndComesBackUnderTheOneThatLooksItUp() {
        home.load("category", "c_2024-01-01.csv", "code,name\nB,Food\nC,Drinks\n");
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,X,1\n");
        home.execute("drop table category");
        assertWrongSetup(
                home.tryLoad("product", "p_2024-02-01.csv", "id,category,size\nR,C,1\n"), "dimload replay category");

        assertThat(home.run("replay", "category").exit()).isZero();

        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Drinks|f", "Q|1|X|-|t");
    }

    @Test
    void aTableWithoutHistoryAlwaysPointsAtTheNewestVersion() {
        home.execute("create table product (product_sk serial, id text, category text, size text, category_sk int)");
        home.feed("product", PRODUCT.formatted("", "").replace("{}, size: {}", "{scd: 1}, size: {scd: 1}"));
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Beverages\n");
        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,1\n");

        home.load("category", "c_2024-03-01.csv", "code,name\nC,Drinks\n");

        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Drinks|f");
    }

    @Test
    void aRowReturnsToTheUnknownMemberWhenItsKeyIsUndone() {
        home.feed("product", PRODUCT.formatted("", ", missing: unknown"))
                .feed("staff", STAFF.formatted(2, ", missing: unknown"));
        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,1\n");
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");
        home.load("category", "c_2024-01-15.csv", "code,name\nC,Beverages\n");
        home.load("staff", "s_2024-01-01.csv", "id,boss\nB,A\n");
        List<String> staff = whole("staff");
        home.load("staff", "s_2024-02-01.csv", "id,boss\nA,\n");

        undo("category");
        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Drinks|f");
        undo("category");
        undo("staff");

        assertThat(home.rows("select category_sk from category union all select category_sk from product"))
                .containsExactly("-1", "-1");
        assertThat(whole("staff")).isEqualTo(staff);
    }

    @Test
    void onlyAnErasedKeyIsSparedTheCheckOfItsRow() {
        home.feed("product", PRODUCT.formatted("max_rejects: 1,", ", missing: reject"));
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,C,1\n");
        home.run("erase", "product", "P", "--columns", "size");
        home.run("erase", "product", "Q");

        assertThat(home.load("product", "p_2024-02-01.csv", "id,category,size\nP,X,1\nQ,X,1\n")
                        .counts())
                .isEqualTo("read=2 rejected=1 unchanged=1");
    }

    @Test
    void eraseFindsTheKeysThatLookupsQuotedInTheirMessages() {
        home.feed("days", "{kind: calendar, from: 2024-01-01, to: 2024-12-31}")
                .feed("ward", "{key: [unit, bed], columns: {unit: {}, bed: {type: integer}}}")
                .feed("patient", """
        {key: id, max_rejects: 1, source: {date_format: dd/MM/yyyy}, columns: {id: {}, born: {type: date}},
         lookups: {ward_sk: {dimension: ward, missing: reject}, born_sk: {dimension: days, from: born}}}""");
        home.load("ward", "w.csv", "unit,bed\nA,1\n");
        home.load("patient", "1.csv", "id,unit,bed,born\nP,ICU,007,01/02/2024\n");
        home.load("patient", "2.csv", "id,unit,bed,born\nP,A,1,07/03/1971\n");

        assertThat(home.run("erase", "patient", "P").exit()).isZero();

        assertThat(home.rows(
                        "select split_part(notes[1], ':', 1) from dimload.load where feed = 'patient' order by id"))
                .containsExactly(
                        "the first bad row is at line 2, key \"P\", column unit, bed, value \"[erased], [erased]\"",
                        "the first bad row is at line 2, key \"P\", column born, value [erased]");
    }

    @Test
    void aPlaceholderThatGoesLeavesNoKeyInTheLedger() {
        home.load("staff", "s_2024-01-01.csv", "id,boss,mentor\nA,X,\nB,Y,A\n");
        home.run("erase", "staff", "A");
        assertThat(home.rows("select key from dimload.placeholder")).containsExactly("{Y}");

        home.feed("staff", STAFF.formatted(2, "").replace("from: boss", "from: mentor"));
        home.load("staff", "s_2024-02-01.csv", "id,boss,mentor\nB,Y,A\n");

        assertThat(home.rows(BOSSES)).containsExactly("A|f|-", "B|f|A");
        assertThat(whole("dimload.placeholder")).isEmpty();
    }

    @Test
    void anOlderRowOfTheUsersKeepsASurrogateKeyThatNoLookupCouldGive() {
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");
        home.execute("""
        create table product (product_sk serial, id text, category text, size text, category_sk int, valid_from date, valid_to date);
        insert into product values (default, 'P', null, '1', 1, '2020-01-01', null)""");

        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,,2\n");

        assertThat(home.run("replay", "product").all()).contains("no difference");
        assertThat(home.rows(NAMES)).containsExactly("P|1|C|Drinks|f", "P|2|-|-|f");
    }

    @Test
    void versionsWithoutDatesAreKeptByDatedRowsAndFollowedByOthers() {
        home.execute("create table staff (staff_sk serial, id text, boss text, boss_sk int, is_current boolean)");
        home.feed("product", PRODUCT.formatted("", "").replace("dimension: category", "dimension: staff"));
        home.load("staff", "s_2024-01-01.csv", "id,boss\nA,\nB,A\nC,B\n");
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,B,1\n");

        home.load("staff", "s_2024-02-01.csv", "id,boss\nB,\n");

        assertThat(home.rows("select boss_sk, category_sk from staff, product where staff.id = 'C'"))
                .containsExactly("4|2");
        assertThat(home.run("replay", "staff").all()).contains("no difference");
        assertThat(home.run("replay", "product").all()).contains("no difference");
    }

    @Test
    void aKeyThatWasEditedByHandTakesForceToReplay() {
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,D,1\n");
        home.execute("update product set category_sk = 1");

        assertFails(home.run("replay", "product"), "changed by hand", "\"Q\"");

        assertThat(home.run("replay", "product", "--force").exit()).isZero();
        assertThat(home.rows(NAMES)).containsExactly("P|1|C|-|t", "Q|1|D|-|t");
    }

    @Test
    void theColumnOfALookupThatWasRemovedIsGuardedAndErased() {
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,C,1\n");
        home.load("product", "p_2024-02-01.csv", "id,category,size\nP,C,2\n");
        home.load("product", "p_2024-03-01.csv", "id,category,size\nP,C,3\n");
        home.feed("product", "{key: id, columns: {id: {}, category: {}, size: {}}}");

        assertFails(home.run("undo", "product"), "values in the column category_sk");
        home.execute("update product set category_sk = null where size <> '1'");
        undo("product");
        home.feed("product", "{key: id, columns: {id: {}, category: {}, size: {scd: 1}}}");
        assertThat(home.run("replay", "product").all()).contains("1 removed");
        home.run("erase", "product", "P");

        assertThat(home.rows("select id, category_sk from product order by 1")).containsExactly("P|-", "Q|1");
        assertThat(home.run("replay", "product").all()).contains("no difference");
    }

    @Test
    void aDimensionWithoutFilesComesBackByAReplay() {
        home.load("product", "p_2024-01-01.csv", "id,category,size\nP,C,1\nQ,,1\n");
        List<String> category = whole("category");
        home.execute("drop table category");

        assertThat(home.run("replay", "category").out()).contains("1 row added");

        assertThat(whole("category")).isEqualTo(category);
        assertFails(home.run("replay", "category"), "no load to replay");
    }

    @Test
    void eraseNamesTheFolderThatARenamedFeedLeftBehind() throws IOException {
        home.load("category", "c_2024-01-01.csv", "code,name\nC,Drinks\n");
        Files.delete(home.path().resolve("routes/category.yaml"));
        Files.delete(home.path().resolve("routes/product.yaml"));
        home.feed(
                "kind",
                "{table: category, system: {surrogate: category_sk}, key: code, columns: {code: {}, name: {}}}");

        assertFails(home.run("erase", "kind", "C"), "inbox/category may still hold erased values");
    }

    @Test
    void whatIsLookedUpLoadsFirst() {
        home.feed("article", PRODUCT.formatted("source: {settle: 0s},", ", missing: reject"))
                .feed("category", "{key: code, source: {settle: 0s}, columns: {code: {}}}");
        home.write("inbox/article/1.csv", "id,category,size\nP,C,1\n");
        home.write("inbox/category/1.csv", "code\nC\n");

        assertThat(home.run("run", "--once", "--json").statuses()).containsExactly("loaded", "loaded");
    }

    @Test
    void aCircleIsNamed() {
        home.feed(
                "category",
                "{key: code, columns: {code: {}, top: {}}, lookups: {top_sk: {dimension: product, from: top}}}");

        assertWrongSetup(home.run("check"), "category > product > category");
    }

    @Test
    void openPointsKeepAFeedFromLoading() {
        home.feed("category", "{key: code, columns: {code: {}}, todo: [Say where the price comes from.]}");

        assertWrongSetup(home.tryLoad("category", "1.csv", "code\nC\n"), "1 open point", "where the price comes from");
        assertThat(home.run("check", "category"))
                .satisfies(
                        check -> assertThat(check.exit()).isEqualTo(1),
                        check -> assertThat(check.out()).contains("to do"));
    }
}
