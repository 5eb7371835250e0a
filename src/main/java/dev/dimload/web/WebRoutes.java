package dev.dimload.web;

import dev.dimload.problem.Problem;
import dev.dimload.route.Loader;
import dev.dimload.warehouse.server.SqlProblems;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.support.DefaultHeaderFilterStrategy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One route for each address. */
final class WebRoutes extends RouteBuilder {
    static final String HEALTH = "/health";

    private static final Logger LOG = LoggerFactory.getLogger(WebRoutes.class);

    private final Site site;

    WebRoutes(Loader loader) {
        this.site = new Site(loader);
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        serve("front", "/", request -> Reply.page("front", FrontPage.read(site)));
        serve("feed", "/feeds/{feed}", request -> Reply.page("feed", FeedPage.read(site, request)));
        serve("member", "/feeds/{feed}/member", request -> MemberPage.reply(site, request));
        serve("load", "/loads/{id}", request -> Reply.page("load", LoadPage.read(site, request)));
        serve("report", "/loads/{id}/reports/{outcome}", request -> Report.download(site, request));
        serve("style", "/style.css", request -> Reply.resource("style.css", "text/css; charset=utf-8"));
        serve("icon", "/icon.svg", request -> Reply.resource("icon.svg", "image/svg+xml"));
        serve("health", HEALTH, request -> site.isDatabaseUp() ? Reply.text(200, "up\n") : Reply.text(503, "down\n"));
        serve("metrics", "/metrics", request -> Reply.of(200, Metrics.CONTENT_TYPE, Metrics.scrape(site)));
    }

    private void serve(String name, String path, Function<Request, Reply> page) {
        from(address(path))
                .routeId("dimload-web-" + name)
                .process(exchange -> answer(exchange, page).writeTo(exchange.getMessage()));
    }

    private PlatformHttpEndpoint address(String path) {
        // Camel would copy a request's headers and parameters into the message, where some names steer it.
        DefaultHeaderFilterStrategy nothingComesIn = new DefaultHeaderFilterStrategy();
        nothingComesIn.setInFilterPattern(Pattern.compile(".*", Pattern.DOTALL));
        nothingComesIn.setOutFilterStartsWith("Camel");
        PlatformHttpEndpoint endpoint = getContext().getEndpoint("platform-http:" + path, PlatformHttpEndpoint.class);
        endpoint.setHeaderFilterStrategy(nothingComesIn);
        endpoint.setUseBodyHandler(false);
        endpoint.setMuteException(true);
        return endpoint;
    }

    private static Reply answer(Exchange exchange, Function<Request, Reply> page) {
        try {
            return page.apply(Request.of(exchange));
        } catch (Unanswerable refused) {
            return refused.notice().reply();
        } catch (Problem problem) {
            return Notice.of(problem).reply();
        } catch (RuntimeException failure) {

            LOG.warn("a page failed: {}", SqlProblems.explain(failure).getMessage());
            return new Notice(500, "This page failed", "The service's log says why.").reply();
        }
    }
}
