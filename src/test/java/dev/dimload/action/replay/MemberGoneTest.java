package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.WithHome;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.server.Database;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Undo of a fact load, where the fact that it overwrote points at a member that has been undone or deleted since. */
class MemberGoneTest extends WithHome {
    private static final String FACTS = "select n, code, is_inferred from sale join shop using (shop_sk) order by 1";

    @ParameterizedTest
    @CsvSource({"key: n, undo shop", "key: n, undo shop --force", "replace: n, undo shop"})
    void anUndoneMemberStaysAsAPlaceholderSoThatNoFileIsNeeded(String mode, String undo) throws IOException {
        overwriteTheFactOfB(mode);
        succeeds(undo.split(" "));
        FileUtils.cleanDirectory(home.path().resolve("inbox/sale/done").toFile());

        succeeds("undo", "sale");

        assertThat(home.rows(FACTS)).containsExactly("1|B|t", "2|A|f");
    }

    @ParameterizedTest
    @CsvSource({
        "key: n, undo sale",
        "key: n, undo sale --force",
        "key: n, undo sale --load 4",
        "replace: n, undo sale",
        "replace: n, undo sale --load 4"
    })
    void theFactComesBackWithAPlaceholder(String mode, String undo) {
        loseAMember(mode);
        boolean isBuried = undo.contains("--load");
        if (isBuried) {
            home.load("sale", "3.csv", "n,code\n3,A\n");
        }
        List<String> before = home.rows(FACTS);
        assertThat(succeeds((undo + " --dry-run").split(" "))).contains("would undo sale, load 4");
        assertThat(home.rows(FACTS)).isEqualTo(before);

        assertThat(succeeds(undo.split(" "))).contains("shop no longer has, so all loads must be done again");

        assertThat(home.rows(FACTS))
                .isEqualTo(isBuried ? List.of("1|B|t", "2|A|f", "3|A|f") : List.of("1|B|t", "2|A|f"));
        assertThat(succeeds("replay", "sale")).contains("no difference");
    }

    @Test
    void withoutTheEarlierFileItSaysWhyThatIsNeeded() throws IOException {
        loseAMember("key: n");
        FileUtils.cleanDirectory(home.path().resolve("inbox/sale/done").toFile());

        assertThat(refused("undo", "sale")).contains("shop no longer has", "1.csv", "Nothing was changed");
        assertThat(home.rows(FACTS)).containsExactly("1|A|f", "2|A|f");
    }

    @Test
    void aLoadThatCameMeanwhileIsNotUndoneInPlaceOfTheOneAskedFor() {
        loseAMember("key: n");
        Feeds feeds = Feeds.read(home.path().resolve("routes"), home.env());

        try (Database database = LedgerSchema.open(home.path(), home.env())) {
            assertThatThrownBy(() -> Undo.latest(database, feeds, "sale", 3L, false))
                    .isExactlyInstanceOf(Refusal.class)
                    .hasMessageContaining("load 4 has come after load 3");
        }
    }

    private void loseAMember(String mode) {
        overwriteTheFactOfB(mode);
        succeeds("undo", "shop");
        home.execute("delete from shop where code = 'B'");
    }

    private void overwriteTheFactOfB(String mode) {
        home.feed("shop", "{key: code, columns: {code: {}, area: {}}}");
        home.feed(
                "sale",
                "{kind: fact, " + mode + ", columns: {n: {}}, lookups: {shop_sk: {dimension: shop, from: code}}}");
        home.load("shop", "s_2024-01-01.csv", "code,area\nA,Coast\n");
        home.load("shop", "s_2024-02-01.csv", "code,area\nB,Hills\n");
        home.load("sale", "1.csv", "n,code\n1,B\n2,A\n");
        home.execute("alter table sale add id serial");
        home.load("sale", "2.csv", "n,code\n1,A\n");
    }
}
