package dev.dimload.service;

import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.inbox.Claim;
import dev.dimload.inbox.Inbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OutageTest {
    private static final String ADA = "id,name\n1,Ada\n";

    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void aConnectionLostInALoadFailsNothingAndIsLoggedOnceForAllFeeds() throws Exception {
        scene.home.feed("other", Scene.MEMBER);
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        Relay relay = Relay.before(scene);
        scene.drop("1.csv", ADA);
        scene.drop("2.csv", "id,name\n1,Adele\n");
        Engine engine = scene.serve().engine();
        gate.awaitHeld();

        relay.down();
        scene.drop("other", "1.csv", ADA);
        until(() -> engine.blocked().all().size() == 2);
        relay.awaitRefusals(8);
        gate.open();
        relay.up();

        scene.awaitDone("1.csv", "2.csv");
        scene.awaitLogged("loading goes on");
        assertThat(scene.versions()).containsExactly("1|Ada", "1|Adele");
        assertThat(scene.failed()).isEmpty();
        assertThat(scene.logged("waits")).hasSize(1);
    }

    @Test
    void aSingleRoundWithNoDatabaseLeavesTheFilesAndExitsWithThree() throws IOException {
        Relay.before(scene).down();
        scene.drop("a.csv", ADA);

        assertThat(scene.once().exit()).isEqualTo(3);
        assertThat(scene.waiting()).containsExactly("a.csv");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotDoneAgain() throws Exception {
        scene.seed();
        Relay relay = Relay.before(scene);
        relay.keepBackNextCommit();
        scene.drop("a.csv", ADA);
        scene.serve();
        relay.awaitCommit();

        relay.cut();

        assertLoadedOnceAfter("cannot do the work just now");
    }

    @Test
    void theVictimOfADeadlockIsLoadedAgain() throws Exception {
        scene.seed();
        Gate gate = scene.closing(
                new Gate(scene.home.database().connect(), "member", "true", "perform pg_advisory_xact_lock(2);"));
        scene.drop("a.csv", ADA);
        scene.serve();
        gate.awaitHeld();

        CompletableFuture<Void> rival = CompletableFuture.runAsync(() -> scene.home.execute(
                "begin; set deadlock_timeout = '1h'; select pg_advisory_xact_lock(2); lock table member; commit"));
        gate.awaitBlocked(2);
        gate.open();
        rival.join();

        assertLoadedOnceAfter("deadlock");
    }

    @Test
    void aLockTimeOutMakesTheFileWaitAndTheNextOneBehindIt() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        scene.home.execute("alter database " + scene.home.database().name() + " set lock_timeout = '100ms'");
        scene.drop("1.csv", ADA);
        scene.drop("2.csv", "id,name\n2,Ben\n");

        assertThat(scene.once().exit()).isEqualTo(3);
        assertThat(scene.waiting()).containsExactly("1.csv", "2.csv");
        assertThat(scene.logged("lock timeout")).hasSize(1);

        gate.open();
        assertThat(scene.once().statuses()).containsExactly("loaded", "loaded");
        assertThat(scene.versions()).containsExactly("1|Ada", "2|Ben");
    }

    @Test
    void aServerThatReportsAFullDiskMakesTheFileWait() throws Exception {
        scene.seed();
        String thrice =
                "if nextval('tries') <= 3 then raise disk_full using message = 'No space left on device'; end if;";
        scene.home.execute("create sequence tries");
        scene.closing(new Gate(scene.home.database().connect(), "member", "true", thrice))
                .open();
        scene.drop("a.csv", ADA);

        scene.serve();

        assertLoadedOnceAfter("No space left");
    }

    @Test
    void aReportThatCannotBeWrittenMakesTheFileWait() throws IOException {
        scene.home.feed("member", Scene.MEMBER + "report: [new]\n");
        Path inTheWay = scene.home.write("inbox/member/reports/.new.draft/in-the-way", "");
        scene.drop("a.csv", ADA);
        scene.serve();
        scene.awaitLogged("waits");

        Files.delete(inTheWay);

        assertLoadedOnceAfter(".new.draft");
        assertThat(scene.home.files("inbox/member/reports")).hasSize(1);
    }

    @Test
    void workThatWasCutShortDoesNotWaitForARareSchedule() throws IOException {
        scene.home.feed("member", Scene.MEMBER.replace("100ms", "100ms, schedule: '0 0 0 1 1 ? 2099'"));
        Claim.take(new Inbox(scene.path("inbox/member")), scene.drop("a.csv", ADA));

        scene.serve();

        scene.awaitDone("a.csv");
        assertThat(scene.versions()).containsExactly("1|Ada");
    }

    private void assertLoadedOnceAfter(String reason) {
        scene.awaitDone("a.csv");
        assertThat(scene.versions()).containsExactly("1|Ada");
        assertThat(scene.ledger()).containsExactly("a.csv|loaded");
        assertThat(scene.logged("waits")).singleElement().asString().contains(reason);
    }
}
