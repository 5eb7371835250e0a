package dev.dimload.action.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.TestHome.Result;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The list as a command sees it, with no service running. */
class AttentionTest {
    private static final String CARD = "key: [id]\ncolumns: {id: {type: integer}}\nsource: {settle: 0}\n";

    @AutoClose
    private final TestHome home = new TestHome().feed("card", CARD);

    @Test
    void theCheckIsSilentUntilSomethingIsListedAndPlainStatusKeepsItsExitStatus() {
        home.write("inbox/README.md", "x");
        Stream.of(".DS_Store", "1.csv.part", "~$book.xlsx", "1.csv")
                .forEach(name -> home.write("inbox/card/" + name, "x"));
        assertThat(home.run("status", "--check")).isEqualTo(new Result(0, "", ""));

        home.write("inbox/card/cards.pdf", "x");
        home.feed("card", CARD.replace("settle: 0", "include: '*.csv'"));

        assertThat(home.run("status", "--check")).isEqualTo(new Result(1, """
                1 thing needs attention:

                will not load: card, cards.pdf
                  Its name does not match source.include (*.csv).
                  Remove it, rename it, or add a pattern for it.
                """, ""));
        assertThat(home.run("status", "--json"))
                .returns(0, Result::exit)
                .extracting(Result::out)
                .asString()
                .contains("""
                "attention":[{"kind":"stray_file","feed":"card","subject":"cards.pdf",\
                "cause":"Its name does not match source.include (*.csv).",\
                "advice":"Remove it, rename it, or add a pattern for it.","load_id":null}]""");
    }

    @Test
    void filesOutsideEveryInboxAreListed() {
        home.feed("asked", "{key: [id], columns: {id: {}}, source: {query: select 1 as id}}");
        Stream.of("crad/1.csv", "2.csv", "asked/3.csv", "former/done/1_a.csv")
                .forEach(name -> home.write("inbox/" + name, "x"));

        assertThat(listed())
                .containsExactly(
                        "stray_file inbox/2.csv", "stray_file inbox/asked/3.csv", "stray_file inbox/crad/1.csv");
        assertThat(home.run("status", "card", "--check").exit()).isZero();
    }

    @Test
    void aFailureIsOpenUntilItsFileLoadsOrGoesAndOpensAgainWithAnUndo() throws IOException {
        home.write("inbox/card/a.csv", "id\nx\n");
        home.write("inbox/card/b.csv", "id\ny\n");
        home.run("run", "--once");
        Stream.of("1_a.csv~", "1_a.csv.bak", "1_a (copy).csv", ".1_a.csv.swp")
                .forEach(name -> home.write("inbox/card/failed/" + name, "x"));
        assertThat(listed()).containsExactly("failed_file 1_a.csv", "failed_file 2_b.csv");

        home.load("card", "a.csv", "id\n1\n");
        Files.delete(home.path().resolve("inbox/card/failed/2_b.csv"));
        assertThat(listed()).isEmpty();
        assertThat(home.run("status", "--json").out()).contains("\"failed_files\":0");

        home.run("undo", "card");
        assertThat(listed()).containsExactly("failed_file 1_a.csv");
    }

    @Test
    void aFailureFromOutsideTheInboxIsOpenUntilItsNameLoadsOrItsNoteGoes() throws IOException {
        home.tryLoad("card", "a.csv", "id\nx\n");
        home.tryLoad("card", "a.csv", "id\ny\n");
        home.tryLoad("card", "b.csv", "id\nSecret\n");
        home.tryLoad("card", "dry.csv", "id\nx\n", "--dry-run");
        home.load("card", "c.csv", "id\n1\n");
        assertThat(listed()).containsExactly("failed_load a.csv", "failed_load b.csv");
        assertThat(home.files("inbox/card/failed")).containsExactly("2_a.csv.error.txt", "3_b.csv.error.txt");
        assertThat(home.read("inbox/card/failed/3_b.csv.error.txt")).doesNotContain("Secret");

        home.load("card", "a.csv", "id\n2\n");
        assertThat(listed()).containsExactly("failed_load b.csv");
        assertThat(home.run("status", "--check").out()).contains("delete inbox/card/failed/3_b.csv.error.txt");

        Files.delete(home.path().resolve("inbox/card/failed/3_b.csv.error.txt"));
        assertThat(listed()).isEmpty();
    }

    @Test
    void aScheduledQueryThatNothingRunsIsListed() {
        String feed = "{key: [id], columns: {id: {}}, source: {query: select 1 as id%s}}";
        home.feed("card", feed.formatted("")).run("load", "card");
        assertThat(listedAfter(Duration.ofHours(3))).isEmpty();

        home.feed("card", feed.formatted(", schedule: '0 0 * * * ?'"));
        assertThat(listedAfter(Duration.ofHours(1))).isEmpty();
        assertThat(listedAfter(Duration.ofHours(3))).containsExactly("stalled query");
    }

    @Test
    void aRenamedNumberOfAQueryIsRefusedWithAdviceThatWorks() {
        String feed = """
                key: id
                columns: {id: {}, total: {type: numeric}}
                source:
                  decimal: ","
                  query: select 'A'::text as id, 1.500 as net
                  transform: select id, %s as total from incoming
                """;
        home.feed("card", feed.formatted("net")).run("load", "card");
        assertThat(home.run("status", "--check").out()).contains("have source.transform cast it to numeric");

        home.feed("card", feed.formatted("net::numeric")).run("load", "card");
        assertThat(home.rows("select id, total from card where card_sk > 0")).containsExactly("A|1.500");
    }

    @Test
    void aFailedQueryIsListedUntilItsNextRunLoads() {
        String feed = "{key: [id], columns: {id: {type: integer}}, source: {query: \"select '%s'::text as id\"}}";
        home.feed("card", feed.formatted("x")).run("load", "card");
        assertThat(listed()).containsExactly("failed_load query");

        home.feed("card", feed.formatted("1")).run("load", "card");
        assertThat(listed()).isEmpty();
    }

    @Test
    void aMissingMarkerNeedsAttentionOnlyOnceItTakesLong() {
        home.feed("card", CARD.replace("settle: 0", "done_file: true"));
        home.write("inbox/card/1.csv", "id\n1\n");
        home.write("inbox/card/export/part-0.csv", "id\n2\n");

        assertThat(home.run("status").out()).contains("card/1.csv waits for 1.csv.done", "Nothing needs attention.");
        assertThat(listedAfter(Duration.ofMinutes(20))).containsExactly("no_marker 1.csv", "no_marker export");
    }

    @Test
    void aFileThatNothingPicksUpIsListedOnceItsPollIsLongPast() {
        home.feed("yearly", CARD.replace("settle: 0", "schedule: '0 0 6 1 1 ? 2099'"));
        home.write("inbox/card/1.csv", "id\n1\n");
        home.write("inbox/yearly/2.csv", "id\n1\n");

        assertThat(listedAfter(Duration.ofMinutes(30))).isEmpty();
        assertThat(listedAfter(Duration.ofHours(2))).containsExactly("stalled 1.csv");
    }

    @Test
    void aFeedIsOverdueFromItsLastLoadOrElseFromWhenItWasWritten() {
        home.feed("card", CARD + "overdue_after: 2d\n");
        assertThat(listedAfter(Duration.ofHours(47))).isEmpty();
        assertThat(listedAfter(Duration.ofHours(49))).containsExactly("overdue no load yet");

        home.load("card", "a.csv", "id\n1\n");
        home.execute("update dimload.load set started_at = '2024-03-01 12:00Z'");
        assertThat(listed()).containsExactly("overdue no load since 2024-03-01 12:00:00 UTC");

        assertThat(home.tryLoad("card", "a.csv", "id\n1\n").statuses()).containsExactly("skipped");
        assertThat(listed()).isEmpty();
    }

    @Test
    void aTimeThatCannotBeMeantIsAMistake() {
        home.feed("card", CARD + "overdue_after: 0\n").feed("shop", CARD + "overdue_after: 26\n");

        assertThat(home.run("status", "--check").out()).contains("would always be overdue", "is not a length of time");
    }

    @Test
    void whatBlockedARunIsListedForAsLongAsTheFileWaits() throws IOException {
        home.feed(
                "joined",
                CARD.replace("settle: 0", "settle: 0, transform: select id from incoming join card using (id)"));
        Path file = home.write("inbox/joined/1.csv", "id\n1\n");
        home.run("run", "--once");
        assertThat(home.run("status", "--check").out()).contains("blocked: joined", "until the feed card has loaded");

        Files.delete(file);
        assertThat(listed()).isEmpty();
    }

    @Test
    void aFailingRouteIsListedUntilARunGoesWithoutIt() throws IOException {
        Path route = home.write("routes/tell.camel.yaml", """
                - from:
                    uri: direct:load-finished
                    steps:
                      - throwException: {exceptionType: java.io.IOException, message: "refused password=sesame"}
                """);
        home.write("inbox/card/1.csv", "id\n1\n");
        home.run("run", "--once");
        assertThat(listed()).containsExactly("route route from direct:load-finished");
        assertThat(home.read("inbox/.last-run")).doesNotContain("sesame");

        Files.delete(route);
        home.run("run", "--once");
        assertThat(listed()).isEmpty();
    }

    @Test
    void wrongFeedFilesAndOpenPointsAreListedBesideTheOtherFeedsTroubles() {
        home.feed("shop", "key: [id]\ncolums: {id: {}}\n");
        home.feed("sale", "{kind: fact, key: [n], columns: {n: {}}, lookups: {shop_sk: {dimension: shop}}}");
        home.feed("draft", CARD + "todo: [choose the key]\n");
        home.write("inbox/shop/1.csv", "id\n1\n");
        home.write("inbox/card/cards.pdf", "x");

        Result check = home.run("status", "--check");
        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.out())
                .containsSubsequence(
                        "routes/shop.yaml\n",
                        "shop.yaml, line 2",
                        "no service is running",
                        "Choose the key.",
                        "cards.pdf")
                .doesNotContain("1.csv");
        assertThat(home.run("status", "shop", "--check").exit()).isEqualTo(1);
        assertThat(home.run("status").exit()).isEqualTo(2);
    }

    @Test
    void aServiceThatWasKilledIsNotBelieved() throws IOException {
        Inboxes inboxes = new Inboxes(home.path(), LedgerSchema.open(home.path(), home.env()));
        new RunState(Instant.now(), true, Set.of("card"), Map.of("card", "it waits"), Map.of()).write(inboxes);
        assertThat(listed()).containsExactly("blocked loading waits");

        Files.setLastModifiedTime(
                home.path().resolve("inbox/.last-run"),
                FileTime.from(Instant.now().minusSeconds(120)));
        assertThat(listed()).isEmpty();
    }

    private List<String> listed() {
        return listedAfter(Duration.ZERO);
    }

    private List<String> listedAfter(Duration time) {
        try (Database database = LedgerSchema.open(home.path(), home.env())) {
            Inboxes inboxes = new Inboxes(home.path(), database);
            Feeds.Reload feeds = Feeds.readSound(home.path().resolve("routes"), home.env());
            Attention.Sources sources = new Attention.Sources(
                    feeds, inboxes, RunState.read(inboxes), Instant.now().plus(time), null);
            return Attention.of(sources, work -> Session.read(database, work)).concerns().stream()
                    .map(concern -> concern.kind().label() + " " + concern.subject())
                    .toList();
        }
    }
}
