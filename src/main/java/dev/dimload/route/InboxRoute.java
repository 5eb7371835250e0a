package dev.dimload.route;

import dev.dimload.route.step.ClaimThenArchive;
import dev.dimload.route.step.InboxEndpoint;
import org.apache.camel.builder.RouteBuilder;

/** Polls one feed's folder, and sends each file that it has claimed to be loaded. */
public final class InboxRoute extends RouteBuilder {
    private final String id;
    private final InboxEndpoint inbox;

    public InboxRoute(String id, InboxEndpoint inbox) {
        this.id = id;
        this.inbox = inbox;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());
        from(inbox).routeId(id).setBody(ClaimThenArchive::delivery).to(LoadRoutes.LOAD);
    }
}
