package dev.dimload.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.LoadOrder.NaturalOrder;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.load.LoadListener;
import dev.dimload.warehouse.server.Database;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.commons.io.output.TeeOutputStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** A home with a {@code member} feed, the services and processes that a test starts in it, and what they log. */
final class Scene implements AutoCloseable {
    static final String MEMBER = """
            key: [id]
            columns: {id: {type: integer}, name: {}}
            source: {settle: 100ms}
            """;
    static final String SALE = """
            kind: fact
            key: [id]
            time: sold_on
            columns: {id: {type: integer}, sold_on: {type: date}}
            lookups: {member_sk: {dimension: member, from: [member]}}
            source: {settle: 100ms}
            """;

    final TestHome home = new TestHome().feed("member", MEMBER);
    private final List<AutoCloseable> started = new ArrayList<>();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final PrintStream standardError = System.err;

    /** The routes of {@code dimload run}, in this JVM. */
    record Service(Engine engine) implements AutoCloseable {
        @Override
        public void close() {
            engine.close();
            engine.database().close();
        }
    }

    Scene() {
        System.setErr(new PrintStream(new TeeOutputStream(standardError, log), true, UTF_8));
    }

    static void until(Callable<Boolean> condition) {
        patiently().until(condition);
    }

    static void eventually(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    /** A file of members 1 to {@code count}, all with this name. */
    static String members(int count, String name) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + "," + name + "\n")
                .collect(joining("", "id,name\n", ""));
    }

    <T extends AutoCloseable> T closing(T resource) {
        started.add(0, resource);
        return resource;
    }

    Database database() {
        return closing(LedgerSchema.open(home.path(), home.env()));
    }

    Feeds feeds() {
        return Feeds.read(path("routes"), home.env());
    }

    Engine start(Engine.Mode mode, LoadListener listener) {
        return closing(Engine.start(home.path(), database(), feeds(), mode, listener));
    }

    Service serve() {
        return closing(new Service(start(Engine.Mode.SERVICE, result -> {})));
    }

    TestHome.Result once() {
        return home.run("run", "--once", "--json");
    }

    void useDatabase(String url) {
        home.env().put("DIMLOAD_DATABASE_URL", url);
    }

    /** Makes the member table and dimload's schema, with member 0 in it. */
    void seed() {
        home.load("member", "seed_2020-01-01.csv", "id,name\n0,seed\n");
        // The archive starts empty, so that a test sees in it only what its own files left.
        home.files("inbox/member/done")
                .forEach(name -> path("inbox/member/done/" + name).toFile().delete());
    }

    Path path(String name) {
        return home.path().resolve(name);
    }

    Path drop(String name, String content) throws IOException {
        return drop("member", name, content);
    }

    Path drop(String feed, String name, String content) throws IOException {
        Path draft = home.write("inbox/" + feed + "/.draft", content);
        return Files.move(draft, draft.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
    }

    List<String> waiting() {
        return home.files("inbox/member");
    }

    /** In the order of their loads, under the names that they came with. */
    List<String> done() {
        return archived("member/done");
    }

    List<String> failed() {
        return archived("member/failed");
    }

    List<String> archived(String folder) {
        return home.files("inbox/" + folder).stream()
                .filter(name -> !name.endsWith(".error.txt"))
                .sorted(new NaturalOrder())
                .map(name -> name.replaceFirst("\\d+_", ""))
                .toList();
    }

    void awaitDone(String... names) {
        eventually(() -> assertThat(done()).containsExactly(names));
    }

    /** Every version but the seed's, oldest first. */
    List<String> versions() {
        return home.rows("select id, name from member where id > 0 order by id, valid_from");
    }

    List<String> ledger() {
        return home.rows("select name, status from dimload.load where name not like 'seed%' order by id");
    }

    /** The lines that services in this JVM have logged with this text. */
    List<String> logged(String text) {
        return log.toString(UTF_8)
                .lines()
                .filter(line -> line.contains("dev.dimload") && line.contains(text))
                .toList();
    }

    void awaitLogged(String text) {
        eventually(() -> assertThat(logged(text)).as(text).isNotEmpty());
    }

    @Override
    public void close() throws Exception {
        try (home) {
            for (AutoCloseable resource : started) {
                resource.close();
            }
        } finally {
            System.setErr(standardError);
        }
    }

    private static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread();
    }
}
