package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.action.replay.Undo;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.ledger.Status;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.service.Engine;

/** One running set of routes over a test home, for tests that load many files. */
final class Stage implements AutoCloseable {
    private final TestHome home;

    private final Engine engine;
    private LoadResult last;

    Stage(TestHome home) {
        this.home = home;
        engine = Engine.start(
                home.path(),
                LedgerSchema.open(home.path(), home.env()),
                Feeds.read(home.path().resolve("routes"), home.env()),
                Engine.Mode.COMMAND,
                result -> last = result);
    }

    void load(String feed, String name, String content) {
        Delivery.Options forced = new Delivery.Options(null, false, false, true);
        engine.load(
                Delivery.ofFile((RowFeed) engine.feeds().named(feed), home.write("given/" + name, content), forced));
        assertThat(last.load().status()).as(name + ": " + last.load().error()).isEqualTo(Status.LOADED);
    }

    void undo(String feed) {
        Undo.latest(engine.database(), engine.feeds(), feed, null, false);
    }

    @Override
    public void close() {
        engine.close();
        engine.database().close();
    }
}
