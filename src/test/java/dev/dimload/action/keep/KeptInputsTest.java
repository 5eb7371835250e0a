package dev.dimload.action.keep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Inputs are kept for a replay, found by their content, and pruned. */
class KeptInputsTest extends WithHome {
    private static final String SHOP = "{key: code, columns: {code: {}, area: {}}}";

    @BeforeEach
    void writeFeed() {
        home.feed("shop", SHOP);
    }

    @Test
    void anInputIsKeptAsItWasLoadedAndAsPrivately() throws IOException {
        Path given = home.write("given/a.csv", "code,area\nA,Coast\n");
        Files.setPosixFilePermissions(given, PosixFilePermissions.fromString("rw-------"));
        home.run("load", "shop", given.toString());
        home.tryLoad("shop", "bad.csv", "code\nA\n");
        home.run("load", "shop", given.toString(), "--dry-run", "--again");
        Files.writeString(given, "edited");

        assertThat(home.files("inbox/shop/done")).containsExactly("1_a.csv");
        assertThat(home.read("inbox/shop/done/1_a.csv")).isEqualTo("code,area\nA,Coast\n");
        assertThat(Files.getPosixFilePermissions(home.path().resolve("inbox/shop/done/1_a.csv")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(home.files("inbox/shop/.work")).isEmpty();
    }

    @Test
    void aCopyThatACrashLeftIsArchivedOnlyIfItsLoadCommitted() throws IOException {
        shops();
        Files.move(
                home.path().resolve("inbox/shop/done/2_s_2024-03-01.csv"),
                home.path().resolve("inbox/shop/.work/2.kept"));
        home.write("inbox/shop/.work/77.kept", "never committed");

        assertThat(succeeds("replay", "shop")).contains("2 loads of 4 rows read again: no difference");
        assertThat(home.files("inbox/shop/done")).containsExactly("1_s_2024-01-01.csv", "2_s_2024-03-01.csv");
        assertThat(home.files("inbox/shop/.work")).isEmpty();
    }

    @Test
    void aChangedInputIsRefusedAndFoundElsewhereByItsContent() {
        shops();
        home.write("inbox/shop/done/1_s_2024-01-01.csv", "code,area\nA,Forged\n");
        home.write("backup/old/any-name", home.read("given/s_2024-01-01.csv"));

        assertThat(refused("replay", "shop")).contains("load 1, s_2024-01-01.csv, has been changed", "--files");
        succeeds("replay", "shop", "--files", home.path().resolve("backup").toString());

        assertThat(succeeds("replay", "shop")).contains("no difference");
    }

    @Test
    void pruningKeepsLateRowsLateFactsAndLaterUndosRight() {
        home.feed("shop", "{key: code, keep: {undo: 0d}, columns: {code: {}, area: {}, size: {scd: 1}}}");
        home.feed("town", SHOP);
        home.feed("pay", "{kind: fact, key: n, keep: {undo: 0d, files: 0d}, columns: {n: {}, total: {}}}");
        List.of(1, 3, 5)
                .forEach(month -> home.load(
                        "shop", "s_2024-0" + month + "-01.csv", "code,area,size\nA,a" + month + "," + month + "\n"));
        home.load("pay", "p_2024-03-01.csv", "n,total\n1,new\n");
        String size = "select sum(length(entry)) from dimload.journal";
        long before = Long.parseLong(home.rows(size).get(0));

        assertThat(succeeds("prune"))
                .contains("pay: deleted 1 file, and the undo records of 1 load", "town: its feed file has no keep");

        assertThat(Long.parseLong(home.rows(size).get(0))).isLessThan(before);
        assertThat(refused("undo", "shop")).contains("keep.undo");
        assertThat(refused("replay", "pay")).contains("keep");
        assertThat(succeeds("replay", "shop", "--dry-run")).contains("no difference");
        home.load("pay", "p_2024-02-01.csv", "n,total\n1,old\n2,old\n");
        assertThat(home.rows("table pay order by 1")).containsExactly("1|new", "2|old");
        home.load("shop", "s_2024-02-01.csv", "code,area,size\nA,a2,2\n");
        home.load("shop", "s_2024-04-01.csv", "code,area,size\nA,a4,4\n");
        succeeds("undo", "shop", "--load", "6");
        assertThat(home.history("shop", "area, size"))
                .containsExactly(
                        "a1|5|2024-01-01|2024-03-01|f",
                        "a3|5|2024-03-01|2024-04-01|f",
                        "a4|5|2024-04-01|2024-05-01|f",
                        "a5|5|2024-05-01|-|t");
    }

    @Test
    void aPrunedLoadCannotBeUndoneUnderItsFeedsNewName() throws IOException {
        home.feed("pay", "{kind: fact, table: pay, key: n, keep: {undo: 0d}, columns: {n: {}}}");
        home.load("pay", "p.csv", "n\n1\n");
        succeeds("prune");
        Files.move(home.path().resolve("routes/pay.yaml"), home.path().resolve("routes/payment.yaml"));

        assertThat(refused("undo", "payment")).contains("keep.undo");

        assertThat(home.rows("select status from dimload.load")).containsExactly("loaded");
    }

    @Test
    void pruningWaitsForTheFilesOfARenamedFeed() throws IOException {
        home.feed("pay", "{kind: fact, table: pay, key: n, keep: {files: 0d}, columns: {n: {}}}");
        home.load("pay", "p.csv", "n\n1\n");
        Files.move(home.path().resolve("routes/pay.yaml"), home.path().resolve("routes/payment.yaml"));

        assertThat(refused("prune")).contains("has files from before the feed was renamed");

        FileUtils.deleteDirectory(home.path().resolve("inbox/payment").toFile());
        Files.move(home.path().resolve("inbox/pay"), home.path().resolve("inbox/payment"));
        assertThat(succeeds("prune")).contains("deleted 1 file");
    }

    private void shops() {
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\nB,Hills\n");
        home.load("shop", "s_2024-03-01.csv", "code,area\nA,Lakes\nB,Hills\n");
    }
}
