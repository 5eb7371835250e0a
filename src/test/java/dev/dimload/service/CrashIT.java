package dev.dimload.service;

import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.TestServer;
import java.io.IOException;
import java.sql.Connection;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CrashIT {
    private static final int ROWS = 30_000;
    private static final String NAMES =
            "select name, count(*) from member where id > 0 group by 1 order by min(valid_from)";

    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void theFileOfAnInstanceThatIsKilledInMidLoadIsTakenOverByAnother() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, ROWS);
        dropTwoFiles();
        Instance victim = Instance.service(scene);
        gate.awaitHeld();
        scene.serve();
        gate.awaitBlocked(2);

        victim.kill();
        gate.open();

        assertBothLoadedOnce();
    }

    @Test
    void aKillBetweenCommitAndMoveLoadsNothingTwice() throws Exception {
        scene.seed();
        Relay relay = Relay.before(scene);
        relay.keepBackNextCommit();
        dropTwoFiles();
        Instance victim = Instance.service(scene);
        relay.awaitCommit();

        victim.kill();
        assertThat(scene.ledger()).containsExactly("1.csv|loaded");
        assertThat(scene.done()).isEmpty();

        assertThat(scene.once().exit()).isZero();
        assertBothLoadedOnce();
    }

    @Test
    void sigtermRollsBackTheFileInHandAndDoesNotFailIt() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, ROWS);
        dropTwoFiles();
        Instance service = Instance.service(scene);
        gate.awaitHeld();

        service.terminate();

        service.assertQuiet();
        assertThat(scene.ledger()).isEmpty();
        assertThat(scene.versions()).isEmpty();
        gate.open();
        scene.once();
        assertBothLoadedOnce();
    }

    @Test
    void aDatabaseThatIsDownAtStartAndThenCrashesInMidLoadOnlyDelaysTheFiles() throws Exception {
        OwnServer server = new OwnServer(scene);
        scene.seed();
        server.crash();
        scene.home.feed("other", Scene.MEMBER);
        Instance service = Instance.service(scene);
        service.awaitSaid("waits: cannot reach");
        server.restart();
        service.awaitSaid("loading goes on");
        Gate gate = scene.closing(new Gate(server.connect(), "member", "new.id = " + ROWS, ""));
        dropTwoFiles();
        gate.awaitHeld();

        server.crash();
        until(() -> service.said("waits").size() >= 2);
        server.restart();

        scene.awaitDone("1.csv", "2.csv");
        assertThat(server.rows(NAMES)).containsExactly("Ada|" + ROWS, "Ben|1");
        assertThat(scene.failed()).isEmpty();
        assertThat(service.said("waits")).hasSize(2);
        assertThat(service.output()).doesNotContain(server.password());
        service.assertQuiet();
    }

    @Test
    void theEmbeddedDatabaseRecoversWhenItIsKilledWithTheServiceAndLeavesNoOrphan() throws Exception {
        scene.useDatabase("embedded");
        scene.drop("0.csv", "id,name\n0,seed\n");
        Instance victim = Instance.service(scene);
        scene.awaitDone("0.csv");
        try (Database embedded = LedgerSchema.open(scene.home.path(), scene.home.env());
                Gate gate = new Gate(TestServer.connectTo(embedded.clientUrl()), "member", "new.id = " + ROWS, "")) {
            dropTwoFiles();
            gate.awaitHeld();
            victim.kill();
            ProcessHandle postmaster = OwnServer.postmasterOf(scene.home.path()).orElseThrow();
            postmaster.destroyForcibly();
            until(() -> postmaster.info().command().isEmpty());

            assertThat(Instance.start(scene, "run", "--once").awaitExit()).isZero();

            try (Connection connection = embedded.unpooled()) {
                assertThat(TestDatabase.rows(connection, NAMES)).containsExactly("Ada|" + ROWS, "Ben|1");
            }
        }
        assertThat(scene.done()).containsExactly("0.csv", "1.csv", "2.csv");
        String binaries = scene.path(".dimload").toRealPath().toString();
        until(() -> ProcessHandle.allProcesses()
                .noneMatch(process -> process.info().command().orElse("").startsWith(binaries)));
    }

    private void dropTwoFiles() throws IOException {
        scene.drop("1.csv", Scene.members(ROWS, "Ada"));
        scene.drop("2.csv", "id,name\n1,Ben\n");
    }

    private void assertBothLoadedOnce() {
        scene.awaitDone("1.csv", "2.csv");
        assertThat(scene.ledger()).containsExactly("1.csv|loaded", "2.csv|loaded");
        assertThat(scene.home.rows(NAMES)).containsExactly("Ada|" + ROWS, "Ben|1");
        assertThat(scene.failed()).isEmpty();
    }
}
