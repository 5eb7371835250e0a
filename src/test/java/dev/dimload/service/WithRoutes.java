package dev.dimload.service;

import dev.dimload.inbox.Inboxes;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadListener;
import dev.dimload.load.LoadResult;
import dev.dimload.load.RunningLoads;
import dev.dimload.route.InboxRoute;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.LoadRoutes;
import dev.dimload.route.step.AfterCommit;
import dev.dimload.route.step.ClaimThenArchive;
import dev.dimload.route.step.InboxEndpoint;
import dev.dimload.warehouse.server.Database;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AutoClose;

/** The real routes of the feed {@code member} in a test's own Camel context, with a folder that is polled on demand. */
abstract class WithRoutes extends CamelTestSupport {
    @AutoClose
    final Scene scene = new Scene();

    final BlockedFeeds blocked = new BlockedFeeds();
    final Database database = scene.database();
    final Inboxes inboxes = new Inboxes(scene.home.path(), database);

    /** Is told how many of the file's bytes have been read. */
    BiConsumer<Long, Long> onProgress = (read, size) -> {};

    @Override
    protected RoutesBuilder[] createRouteBuilders() {
        context.setStreamCaching(false);
        scene.home.feed("member", Scene.MEMBER.replace("100ms", "0"));
        LoadListener listener = new LoadListener() {
            @Override
            public void progress(Delivery delivery, long bytesRead, long size) {
                onProgress.accept(bytesRead, size);
            }

            @Override
            public void finished(LoadResult result) {}
        };
        RunningLoads running = new RunningLoads(database);
        AfterCommit afterCommit = new AfterCommit(context, inboxes, blocked, listener);
        ClaimThenArchive strategy = new ClaimThenArchive(
                "member", () -> scene.feeds().rowFeed("member"), inboxes, running, afterCommit, () -> true);
        List<RoutesBuilder> routes =
                new ArrayList<>(new LoadRoutes(scene::feeds, inboxes, running, listener).withBranches());
        routes.add(new LoadEndpoint(scene::feeds, running, afterCommit, false));
        routes.add(LoadEndpoint.of("member"));
        routes.add(new InboxRoute(
                "poll", new InboxEndpoint(context, inboxes.of("member"), strategy, null, Runnable::run)));
        return routes.toArray(RoutesBuilder[]::new);
    }

    void deliver(String name, String content) throws IOException {
        scene.drop(name, content);
        poll();
    }

    void poll() {
        ((ScheduledPollConsumer) context.getRoute("poll").getConsumer()).run();
    }
}
