package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SendersTest {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void aFileThatIsReplacedDuringItsLoadLosesNeitherContent() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        scene.drop("a.csv", "id,name\n1,first\n");
        scene.serve();
        gate.awaitHeld();

        scene.home.write("inbox/member/a.csv", "id,name\n1,second\n");
        gate.open();

        scene.awaitDone("a.csv", "a.csv");
        assertThat(scene.versions()).containsExactly("1|first", "1|second");
    }

    @Test
    void aFileThatIsReplacedDuringALoadThatIsCutShortLosesNeitherContent() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        scene.drop("a.csv", "id,name\n1,first\n");
        Scene.Service service = scene.serve();
        gate.awaitHeld();

        scene.drop("a.csv", "id,name\n1,second\n");
        service.close();
        gate.open();
        scene.once();

        assertThat(scene.done()).containsExactly("a.csv", "a.csv");
        assertThat(scene.versions()).containsExactly("1|first", "1|second");
    }

    @Test
    void aWriterThatStallsInANumberAndGoesOnLeavesNoCutValue() throws IOException {
        Writer writer = begin("member", "id,name\n1,12");
        scene.serve();
        scene.awaitDone("a.csv");

        finish(writer, "345\n2,Ben\n");

        eventually(() -> assertThat(scene.ledger()).containsExactly("a.csv|undone", "a.csv|loaded"));
        scene.awaitDone("a.csv");
        assertThat(scene.versions()).containsExactly("1|12345", "2|Ben");
    }

    @Test
    void aWriterThatGoesOnDuringTheLoadLeavesNoCutValue() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        Writer writer = begin("member", "id,name\n1,12");
        scene.serve();
        gate.awaitHeld();

        finish(writer, "345\n");
        gate.open();

        scene.awaitDone("a.csv");
        assertThat(scene.ledger()).containsExactly("a.csv|loaded");
        assertThat(scene.versions()).containsExactly("1|12345");
    }

    @Test
    void aFileThatFailedForBeingCutLoadsOnceItIsWhole() throws IOException {
        Writer writer = begin("member", "id,name\n1,\"Ad");
        assertThat(scene.once().statuses()).containsExactly("failed");

        finish(writer, "a\"\n");

        assertThat(scene.once().statuses()).containsExactly("loaded");
        assertThat(scene.versions()).containsExactly("1|Ada");
        assertThat(scene.home.files("inbox/member/failed")).isEmpty();
    }

    @Test
    void aCutFactIsTakenBackToo() throws IOException {
        scene.home.feed("sale", Scene.SALE.replace("key: [id]", "append: true"));
        Writer writer = begin("sale", "sold_on,member,id\n2024-01-01,1,12");
        scene.once();

        finish(writer, "345\n");
        scene.once();

        assertThat(scene.home.rows("select id from sale")).containsExactly("12345");
        assertThat(scene.archived("sale/done")).containsExactly("a.csv");
    }

    @Test
    void aFileThatGrowsAfterLaterLoadsIsReportedAsFailed() throws IOException {
        Writer writer = begin("member", "id,name\n1,12");
        scene.drop("b.csv", "id,name\n2,Ben\n");
        scene.once();

        finish(writer, "345\n");

        assertThat(scene.once().exit()).isEqualTo(1);
        assertThat(scene.done()).containsExactly("b.csv");
        assertThat(scene.home.read("inbox/member/failed/3_a.csv.error.txt")).contains("grew after load 1", "cut value");
        assertThat(scene.once().statuses()).isEmpty();
    }

    @Test
    void anArchivedFileThatSomeoneEditsIsLeftAlone() throws IOException {
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.once();

        scene.home.write("inbox/member/done/1_a.csv", "id,name\n1,Someone else\n");

        assertThat(scene.once().statuses()).isEmpty();
        assertThat(scene.versions()).containsExactly("1|Ada");
    }

    private Writer begin(String feed, String text) throws IOException {
        return scene.closing(Files.newBufferedWriter(scene.drop(feed, "a.csv", text), StandardOpenOption.APPEND));
    }

    private static void finish(Writer writer, String text) throws IOException {
        writer.append(text).close();
    }
}
