package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.load.Delivery;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SideBySideTest {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void twoInstancesLoadEachFileOnceAndInOrder() throws IOException {
        String[] names = IntStream.rangeClosed(1, 30).mapToObj(i -> i + ".csv").toArray(String[]::new);
        scene.serve();
        scene.serve();

        for (String name : names) {
            scene.drop(name, "id,name\n1," + name + "\n");
        }

        scene.awaitDone(names);
        assertThat(scene.versions())
                .isEqualTo(Arrays.stream(names).map(name -> "1|" + name).toList());
        assertThat(scene.logged("waits")).isEmpty();
    }

    @Test
    void aFileThatAStoppingInstanceGivesBackIsNotOvertakenByTheOther() throws Exception {
        scene.seed();
        Gate gate = Gate.beforeCommit(scene, "1.csv");
        scene.drop("1.csv", "id,name\n1,one\n");
        scene.drop("2.csv", "id,name\n1,two\n");
        Scene.Service first = scene.serve();
        gate.awaitHeld();
        scene.serve();
        gate.awaitBlocked(2);

        first.close();
        gate.open();

        scene.awaitDone("1.csv", "2.csv");
        assertThat(scene.versions()).containsExactly("1|one", "1|two");
    }

    @Test
    void loadAndUndoBesideAServiceWaitForTheFileInHand() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.serve();
        gate.awaitHeld();

        CompletableFuture<TestHome.Result> load =
                CompletableFuture.supplyAsync(() -> scene.home.load("member", "b.csv", "id,name\n1,Adele\n"));
        gate.awaitBlocked(2);
        gate.open();
        load.join();
        assertThat(scene.versions()).containsExactly("1|Ada", "1|Adele");
        assertThat(scene.home.run("undo", "member").exit()).isZero();
        scene.drop("c.csv", "id,name\n1,Addie\n");

        scene.awaitDone("a.csv", "b.csv", "c.csv");
        assertThat(scene.versions()).containsExactly("1|Ada", "1|Addie");
    }

    @Test
    void undoTakesBackTheLoadThatItHadToWaitFor() throws Exception {
        scene.seed();
        Gate gate = Gate.atMember(scene, 1);
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.serve();
        gate.awaitHeld();

        CompletableFuture<TestHome.Result> undo = CompletableFuture.supplyAsync(() -> scene.home.run("undo", "member"));
        gate.awaitBlocked(2);
        gate.open();

        assertThat(undo.join().out()).contains("a.csv");
        assertThat(scene.home.rows("select id from member")).containsExactly("0");
        assertThat(scene.done()).containsExactly("a.csv");
    }

    @Test
    void aLargeFileHoldsUpNoOtherFeed() throws Exception {
        scene.home.feed("other", Scene.MEMBER);
        scene.seed();
        Gate gate = Gate.atMember(scene, 25_000);
        scene.drop("large.csv", Scene.members(50_000, "Ada"));
        scene.serve();
        gate.awaitHeld();

        scene.drop("other", "small.csv", "id,name\n1,Ben\n");

        eventually(() -> assertThat(scene.archived("other/done")).containsExactly("small.csv"));
        assertThat(scene.home.rows("select name from other")).containsExactly("Ben");
        gate.open();
        scene.awaitDone("large.csv");
    }

    @Test
    void aFactLetsItsDimensionsFilesGoFirstWhateverTheirSchedule() throws IOException {
        scene.home
                .feed("member", Scene.MEMBER.replace("100ms", "2s, schedule: '0 0 0 1 1 ? 2099'"))
                .feed("sale", Scene.SALE);
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.drop("sale", "s.csv", "id,sold_on,member\n1,2024-01-01,1\n");

        scene.serve();

        eventually(() -> assertThat(scene.archived("sale/done")).containsExactly("s.csv"));
        assertThat(scene.ledger()).containsExactly("a.csv|loaded", "s.csv|loaded");
        assertThat(scene.home.rows("select name from sale join member using (member_sk)"))
                .containsExactly("Ada");
    }

    @Test
    void factsAndDimensionsAtOnceNeverDeadlockNorInferAMemberTwice() throws IOException {
        String lookups =
                "lookups: {%1$s_sk: {dimension: %1$s, from: [member]}, %2$s_sk: {dimension: %2$s, from: [member]}}";
        scene.home
                .feed("other", Scene.MEMBER)
                .feed("sale", Scene.SALE.replaceFirst("lookups.*", lookups.formatted("member", "other")))
                .feed("refund", Scene.SALE.replaceFirst("lookups.*", lookups.formatted("other", "member")));
        Engine engine = scene.start(Engine.Mode.COMMAND, result -> {});
        List<String> feeds = List.of("member", "other", "sale", "refund");
        ExecutorService threads = Executors.newFixedThreadPool(feeds.size());
        scene.closing(threads::shutdown);

        for (int round = 1; round <= 10; round++) {
            String day = LocalDate.of(2024, 1, 20 - round).toString();
            String content = IntStream.rangeClosed(1, 50 * round)
                    .mapToObj(id -> "%d,%s,%s,%d\n".formatted(id, day, day, 2 * id))
                    .collect(joining("", "id,name,sold_on,member\n", ""));
            Path file = scene.home.write("given/" + day + ".csv", content);
            feeds.stream()
                    .map(feed -> Delivery.ofFile(engine.feeds().rowFeed(feed), file, Delivery.Options.NONE))
                    .map(delivery -> CompletableFuture.runAsync(() -> engine.load(delivery), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        assertThat(scene.home.rows("select status, count(*) from dimload.load group by 1"))
                .containsExactly("loaded|40");
        for (String dimension : List.of("member", "other")) {
            assertThat(scene.home.rows("select count(*), count(distinct id) from " + dimension + " where is_current"))
                    .containsExactly("750|750");
            assertThat(scene.home.rows("select count(*) from sale s join %1$s d using (%1$s_sk) where d.id = 2 * s.id"
                            .formatted(dimension)))
                    .containsExactly("500");
        }
    }
}
