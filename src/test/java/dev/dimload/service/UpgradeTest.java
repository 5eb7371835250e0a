package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A home that the first release filled: two snapshots of shops, a failed file, dated facts, appended facts with no time
 * from a gzip, and a correction that re-pointed both.
 */
class UpgradeTest extends WithHome {
    private static final Path FORMAT_1 = Path.of("src/test/resources/format-1");
    private static final String SHIPMENTS = "select n, state, area from ship join shop using (shop_sk) order by n";

    private void open(String before) throws IOException {
        FileUtils.copyDirectory(FORMAT_1.toFile(), home.path().toFile());
        home.execute(home.read("warehouse.sql") + before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "create publication everything for all tables"})
    void itGoesOnWithResentRepairedAndLateFilesAndUndo(String before) throws IOException {
        open(before);
        List<String> shops = whole("shop");
        assertThat(home.run("check").exit()).isZero();

        Files.copy(
                home.path().resolve("inbox/click/done/4_c.csv.gz"), home.path().resolve("inbox/click/again.csv.gz"));
        home.write("inbox/shop/full_2024-03-01.csv", home.read("inbox/shop/done/2_full_2024-03-01.csv"));
        home.write(
                "inbox/shop/3_part_2024-02-01.csv",
                home.read("inbox/shop/failed/3_part_2024-02-01.csv").replace("many", "1"));
        home.write("inbox/ship/s_2024-03-10.csv", "n,day,state,code\n1,2024-02-15,ordered,A\n3,2024-03-10,ordered,C\n");
        assertThat(home.run("run", "--once").exit()).isZero();

        assertThat(home.rows("select name, status, retries from dimload.load where id > 6 order by id"))
                .containsExactly(
                        "part_2024-02-01.csv|loaded|3",
                        "full_2024-03-01.csv|skipped|-",
                        "again.csv.gz|skipped|-",
                        "s_2024-03-10.csv|loaded|-");
        assertThat(home.history("shop", "code, mail, area"))
                .containsExactly(
                        "A|mar|Coast|2024-01-01|2024-02-01|f",
                        "A|mar|Lakes|2024-02-01|2024-03-01|f",
                        "A|mar|Coast|2024-03-01|-|t",
                        "B|jan|Hills|2024-01-01|-|t",
                        "C|mar|Moors|2024-03-01|-|t");
        assertThat(home.rows(SHIPMENTS)).containsExactly("1|shipped|Lakes", "2|shipped|Hills", "3|ordered|Moors");

        undo("ship");
        undo("shop");
        assertThat(whole("shop")).isEqualTo(shops);
        undo("shop");
        assertThat(home.rows(SHIPMENTS)).containsExactly("1|shipped|Coast", "2|shipped|Fens");
        assertThat(home.rows("select area from click join shop using (shop_sk)"))
                .containsExactly("Fens");
        List.of("click", "ship", "shop", "shop").forEach(this::undo);
        assertThat(whole("shop")).isEmpty();
    }

    @Test
    void itsLoadsAreReplayedFromTheArchiveAndFromFilesFoundElsewhere() throws IOException {
        open("");
        List<String> shops = whole("shop");
        List<String> shipments = whole("ship");
        Path kept = home.path().resolve("inbox/shop/done/2_full_2024-03-01.csv");
        Path elsewhere =
                home.write("elsewhere/any name.csv", Files.readAllBytes(kept)).getParent();
        Files.delete(kept);

        assertThat(home.run("replay", "shop").err()).contains("load 2", "--files");
        assertThat(home.run("replay", "shop", "--files", elsewhere.toString()).all())
                .contains("no difference");
        assertThat(home.run("replay", "ship").all()).contains("no difference");
        assertThat(whole("shop")).isEqualTo(shops);
        assertThat(whole("ship")).isEqualTo(shipments);

        assertThat(home.run("undo", "shop", "--load", "1").exit()).isZero();
        assertThat(home.rows("select distinct valid_from::date from shop where not is_inferred"))
                .containsExactly("2024-03-01");
    }

    @Test
    void aTableThatWasRenamedBeforeTheUpgradeCarriesOn() throws IOException {
        open("alter table shop rename to dim_shop");
        home.feed("shop", home.read("routes/shop.yaml") + "table: dim_shop\n");

        home.load("shop", "late_2024-02-01.csv", "code,mail,area,staff\nA,feb,Lakes,1\n");

        assertThat(home.rows(SHIPMENTS.replace("join shop", "join dim_shop")))
                .containsExactly("1|shipped|Lakes", "2|shipped|Hills");
    }

    @Test
    void aDimensionThatWasDroppedBeforeTheUpgradeIsRefused() throws IOException {
        open("drop table shop");

        assertWrongSetup(
                home.tryLoad("shop", "2024-05-01.csv", "code,mail,area,staff\nC,x,y,1\n"),
                "still hold its surrogate keys");
    }
}
