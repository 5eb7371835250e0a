package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.StatefulService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserRoutesTest {
    private static final String ROUTES = """
            - route:
                id: pickup
                from:
                  uri: "file:{{dimload.home}}/pickup?move=taken&moveFailed=refused&sortBy=file:name&initialDelay=0"
                  steps:
                    - to: direct:load-member
            - from:
                uri: direct:load-finished
                steps:
                  - to: "file:{{dimload.home}}/told?fileName=${header.status}-${header.file}"
            """;

    @AutoClose
    private final Scene scene = new Scene();

    @BeforeEach
    void writeRoutes() {
        scene.home.write("routes/own.camel.yaml", ROUTES);
        scene.home.write("pickup/1.csv", "id,name\n1,Ada\n");
        scene.home.write("pickup/2.csv", "id,name\nx,Ben\n");
    }

    @Test
    void aSingleRoundGivesThemOnePoll() {
        TestHome.Result result = scene.once();

        assertThat(result.exit()).isEqualTo(1);
        assertOneTakenAndOneRefused();
        assertThat(scene.home.files("told")).containsExactly("failed-2.csv", "loaded-1.csv");
    }

    @Test
    void theirContentIsKeptUntilAServicePrunesIt() {
        scene.once();
        assertThat(scene.home.read("inbox/member/done/1_1.csv")).isEqualTo("id,name\n1,Ada\n");

        scene.home.feed("member", "{key: id, columns: {id: {type: integer}, name: {}}, keep: {files: 0d}}");
        scene.serve();

        eventually(() ->
                assertThat(scene.home.rows("select kind from dimload.repair")).containsExactly("prune"));
        assertThat(scene.home.files("inbox/member/done")).isEmpty();
    }

    @Test
    void aServiceHoldsTheirContentThroughAnOutage() throws IOException {
        Relay relay = Relay.before(scene);
        relay.down();
        scene.serve();
        relay.awaitRefusals(5);

        relay.up();

        eventually(this::assertOneTakenAndOneRefused);
        assertThat(scene.logged("waits")).hasSize(1);
    }

    @Test
    void aStoppingServiceLetsThemFinishTheFileInHand() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        Scene.Service service = scene.serve();
        gate.awaitHeld();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(service::close);
        until(() ->
                !((StatefulService) service.engine().camel().getRoute("pickup").getConsumer()).isStarted());
        gate.open();
        stopped.join();

        assertThat(scene.home.files("pickup/taken")).containsExactly("1.csv");
        assertThat(scene.versions()).containsExactly("1|Ada");
    }

    @Test
    void loadStartsNoSourceButTellsTheListener() {
        scene.home.load("member", "given.csv", "id,name\n3,Cleo\n");

        assertThat(scene.versions()).containsExactly("3|Cleo");
        assertThat(scene.home.files("pickup")).containsExactly("1.csv", "2.csv");
        assertThat(scene.home.files("told")).containsExactly("loaded-given.csv");
    }

    @Test
    void theyMayUseQuartzToo() {
        scene.home.write("routes/own.camel.yaml", """
                - from:
                    uri: "quartz:tick?cron=*+*+*+*+*+?"
                    steps:
                      - setBody: {constant: "id,name\\n1,Ada"}
                      - to: direct:load-member
                """);
        assertThat(scene.once().statuses()).containsExactly("loaded");

        scene.serve();

        eventually(() -> assertThat(scene.ledger()).startsWith("unnamed|loaded", "unnamed|skipped"));
    }

    @Test
    void aMistypedFeedIsNamedAndFailsTheRound() {
        scene.home.write(
                "routes/own.camel.yaml",
                ROUTES.replace("load-member", "load-membr").replace("&sortBy", "&maxMessagesPerPoll=1&sortBy"));

        assertThat(scene.once().exit()).isNotZero();
        assertThat(scene.logged("route pickup")).singleElement().asString().contains("load-membr");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- from: {uri: 'nosuch://me:hunter2@here?password=hunter2', steps: [{to: 'direct:x'}]}",
                "- from: [",
                "- form: {}"
            })
    void aWrongOneIsRefusedAtStartByItsFilesName(String yaml) {
        scene.home.write("routes/own.camel.yaml", yaml);

        TestHome.Result result = scene.once();

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err())
                .startsWith("dimload: own.camel.yaml: ")
                .hasLineCount(1)
                .doesNotContain("hunter2");
    }

    private void assertOneTakenAndOneRefused() {
        assertThat(scene.home.files("pickup/taken")).containsExactly("1.csv");
        assertThat(scene.home.files("pickup/refused")).containsExactly("2.csv");
        assertThat(scene.versions()).containsExactly("1|Ada");
    }
}
