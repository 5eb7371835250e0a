package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeedsTest extends RoutesFolder {
    private static final String SALE = "kind: fact\nappend: true\nlookups: {card_sk: {dimension: card, from: card}}\n";
    private static final String TWO_PART_CARD = "key: [id, shop]\ncolumns: {id: {}, shop: {}}\n";

    @Test
    void dimensionsAndCalendarsComeBeforeFacts() {
        write("a_sale.yaml", SALE);
        write("card.yml", CARD);
        write("block.yaml", "kind: calendar\nfrom: 2024-01-01\nto: 2024-01-01");

        assertThat(read().all()).extracting(Feed::name).containsExactly("block", "card", "a_sale");
    }

    @Test
    void otherFilesAreLeftAlone() {
        Stream.of(
                        "sftp.camel.yaml",
                        ".card.yaml",
                        ".#card.yaml",
                        "#card.yaml#",
                        "card.yaml~",
                        "card.yaml.bak",
                        "a.json")
                .forEach(name -> write(name, "{"));

        assertThat(read().all()).isEmpty();
    }

    @Test
    void aMissingFolderHasNoFeeds() {
        Feeds feeds = Feeds.read(folder.resolve("absent"), env);

        assertThat(feeds.find("card")).isEmpty();
        assertThatThrownBy(() -> feeds.named("card")).hasMessageEndingWith("no feed files; 'dimload init' writes one.");
    }

    @Test
    void anUnknownFeedIsAnsweredWithTheNearestAndTheKnownOnes() {
        write("card.yaml", CARD);
        write("sale.yaml", SALE);

        assertThatThrownBy(() -> read().named("cards"))
                .isInstanceOf(WrongSetup.class)
                .hasMessage("There is no feed 'cards'. Did you mean 'card'? The feeds are: card, sale.");
    }

    @Test
    void allProblemsOfAllFilesAreListed() {
        write("My-Feed.yaml", CARD);
        write("card.yaml", CARD + "snapshots: true\nmax_rejects: few");
        write("other.yaml", CARD + "table: Public.CARD");
        write("twice.yaml", CARD);
        write("twice.yml", CARD);

        assertThat(problems().lines())
                .containsExactly(
                        "My-Feed.yaml: a feed is named after its file, in lower-case letters, digits and _,"
                                + " with a letter first. Rename the file.",
                        "card.yaml, line 4: unknown setting 'snapshots'. Did you mean 'snapshot'?",
                        "card.yaml, line 5: max_rejects: 'few' is not a limit."
                                + " Give a whole number of rows, or a share from 0% to 100%.",
                        "twice.yml: another file defines the feed 'twice' too. Keep one of the two.",
                        "other.yaml, line 4: table: the feed 'card' loads 'Public.CARD' too, and a table has one feed."
                                + " Give one of them another table.");
    }

    @Test
    void rereadingUnchangedFilesGivesTheSameFeeds() {
        write("card.yaml", CARD);
        write("sale.yaml", SALE);
        Feeds feeds = read();

        assertThat(feeds.reread()).isEqualTo(new Feeds.Reload(feeds, List.of()));
        write("card.yaml", "# a remark\n" + CARD);
        assertThat(feeds.reread().feeds().all()).isEqualTo(feeds.all());
    }

    @Test
    void anEditIsNoticedThoughSizeAndTimeStayTheSame() throws IOException {
        write("card.yaml", CARD + "table: aaa");
        Feeds feeds = read();
        FileTime time = Files.getLastModifiedTime(folder.resolve("card.yaml"));
        write("card.yaml", CARD + "table: bbb");
        Files.setLastModifiedTime(folder.resolve("card.yaml"), time);

        assertThat(feeds.reread().feeds().named("card").table()).hasToString("bbb");
    }

    @Test
    void aBrokenEditKeepsTheLastGoodDefinitionUntilItIsMended() {
        write("card.yaml", CARD);
        Feeds feeds = read();
        write("card.yaml", CARD + "tabel: t");

        Feeds.Reload broken = feeds.reread();
        assertThat(broken.feeds().all()).isEqualTo(feeds.all());
        assertThat(broken.problems())
                .containsExactly("card.yaml, line 4: unknown setting 'tabel'. Did you mean 'table'?");
        assertThat(broken.feeds().reread()).isEqualTo(broken);

        write("card.yaml", CARD + "table: t");
        Feeds.Reload mended = broken.feeds().reread();
        assertThat(mended.problems()).isEmpty();
        assertThat(mended.feeds().named("card").table()).hasToString("t");
    }

    @Test
    void aBrokenNewFileIsLeftOutWithTheFactsThatNeedIt() {
        Feeds feeds = read();
        write("card.yaml", "key: [");
        write("sale.yaml", SALE);
        write("shop.yaml", CARD);

        Feeds.Reload reload = feeds.reread();

        assertThat(reload.feeds().all()).extracting(Feed::name).containsExactly("shop");
        assertThat(reload.problems()).hasSize(2).last().asString().contains("while its own file has problems");
    }

    @Test
    void aNewcomerCannotTakeATableFromAFeedThatIsEditedAtTheSameTime() {
        write("card.yaml", CARD);
        Feeds feeds = read();
        write("card.yaml", CARD + "  tier: {}");
        write("another.yaml", CARD + "table: card");

        Feeds.Reload reload = feeds.reread();

        assertThat(reload.feeds().all()).extracting(Feed::name).containsExactly("card");
        assertThat(((DimensionFeed) reload.feeds().named("card")).columns()).hasSize(2);
        assertThat(reload.problems()).singleElement().asString().contains("a table has one feed");
    }

    @Test
    void anEditThatBreaksAFactWaitsForTheFactToFollow() {
        write("card.yaml", CARD);
        write("sale.yaml", SALE);
        Feeds feeds = read();
        write("card.yaml", TWO_PART_CARD);

        Feeds.Reload half = feeds.reread();
        assertThat(half.feeds().all()).isEqualTo(feeds.all());
        assertThat(half.problems()).singleElement().asString().contains("the key of 'card' is [id, shop]");

        write("sale.yaml", SALE.replace("from: card", "from: [card, shop]"));
        assertThat(half.feeds().reread().feeds().all()).isEqualTo(read().all());
    }

    @Test
    void aRemovedFeedStaysOnlyWhileAFactLooksItUp() throws IOException {
        write("card.yaml", CARD);
        write("sale.yaml", SALE);
        Feeds feeds = read();
        Files.delete(folder.resolve("card.yaml"));

        Feeds.Reload needed = feeds.reread();
        assertThat(needed.feeds().all()).isEqualTo(feeds.all());
        assertThat(needed.problems())
                .containsExactly("card.yaml: the file is gone, but the feed 'sale' still looks it up."
                        + " Put it back, or remove that lookup.");

        Files.delete(folder.resolve("sale.yaml"));
        Feeds.Reload free = needed.feeds().reread();
        assertThat(free.feeds().all()).isEmpty();
        assertThat(free.problems()).isEmpty();
    }
}
