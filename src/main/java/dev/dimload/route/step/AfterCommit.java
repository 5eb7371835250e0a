package dev.dimload.route.step;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.feed.RowFeed;
import dev.dimload.inbox.Inboxes;
import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.LoadListener;
import dev.dimload.load.LoadResult;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Secrets;
import dev.dimload.route.RowFormats;
import dev.dimload.warehouse.Session;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Route;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the input of a load that is in the ledger, and tells of it. Nothing here can change how it ended. */
public record AfterCommit(CamelContext camel, Inboxes inboxes, BlockedFeeds blocked, LoadListener listener) {
    private static final Logger LOG = LoggerFactory.getLogger(AfterCommit.class);

    public KeptInputs keptInputs(Session session, RowFeed feed) {
        return new KeptInputs(session, feed, inboxes.of(feed.name()), RowFormats.in(camel));
    }

    public void announce(LoadResult result) {
        LoadRecord load = result.load();
        blocked.clear(load.feed());
        listener.finished(result);
        if (load.id() != LoadRecord.DRY_RUN) {
            camel.getRoutes().stream()
                    .filter(route -> route.getEndpoint().getEndpointBaseUri().equals("direct://load-finished"))
                    .findFirst()
                    .ifPresent(route -> tell(route, load));
        }
    }

    private void tell(Route usersRoute, LoadRecord load) {
        Exchange exchange = usersRoute.getEndpoint().createExchange();
        Message message = exchange.getMessage();
        message.setHeader("feed", load.feed());
        message.setHeader("file", load.name());
        message.setHeader("load_id", load.id());
        message.setHeader("status", load.status().label());
        message.setHeader("error", Objects.toString(load.error(), ""));
        message.setHeader("summary", load.counts().summary());
        message.setBody(LoadJson.of(load));
        String name = "route from direct:load-finished";
        try {
            Steps.run(usersRoute.getConsumer().getProcessor(), exchange);
            blocked.noteListener(name, null);
        } catch (Problem failure) {
            String reason = Secrets.hide(failure.getMessage());
            LOG.warn("the {} failed for load {}: {}", name, load.id(), reason);
            blocked.noteListener(name, "it failed for load " + load.id() + ": " + reason);
        }
    }
}
