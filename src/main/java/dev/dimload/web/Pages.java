package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dimload.action.status.MemberHistory;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Secrets;
import dev.dimload.problem.WrongSetup;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.camel.component.platform.http.vertx.AsyncInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers each address: reads the request, asks for the page's content, and sends it. */
record Pages(ServiceView service) {
    static final String HEALTH = "/health";
    static final String TEXT = "text/plain; charset=utf-8";

    private static final Logger LOG = LoggerFactory.getLogger(Pages.class);
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
    /** The build compiles the templates of {@code src/main/jte}. As HTML templates, they escape all that they print. */
    private static final TemplateEngine TEMPLATES =
            TemplateEngine.createPrecompiled(null, ContentType.Html, Pages.class.getClassLoader());

    void addTo(Router router) {
        Metrics metrics = new Metrics(service);
        serve(router.route("/"), this::front);
        serve(router.route("/feeds/:feed"), this::feed);
        serve(router.route("/feeds/:feed/member"), this::member);
        serve(
                router.route("/loads/:id"),
                context -> render(context, 200, "load", LoadPage.read(service, load(context))));
        serve(router.route("/loads/:id/reports/:outcome"), this::report);
        serve(router.route("/style.css"), context -> sendResource(context, "style.css", "text/css; charset=utf-8"));
        serve(router.route("/icon.svg"), context -> sendResource(context, "icon.svg", "image/svg+xml"));
        serve(router.route(HEALTH), this::health);
        serve(router.route("/metrics"), context -> send(context, 200, Metrics.CONTENT_TYPE, metrics.scrape()));
        router.route()
                .last()
                .handler(context -> render(context, ErrorPage.notFound("There is no page at this address.")));
    }

    /** Pages read the database and the folders, so they run on worker threads, and none waits for another. */
    private static void serve(Route route, Handler<RoutingContext> page) {
        route.blockingHandler(context -> answer(context, page), /* ordered= */ false);
    }

    private static void answer(RoutingContext context, Handler<RoutingContext> page) {
        try {
            page.handle(context);
        } catch (ErrorPage error) {
            render(context, error);
        } catch (Problem problem) {
            render(context, ErrorPage.of(problem));
        } catch (RuntimeException failure) {
            LOG.warn("a page failed: {}", Problems.explain(failure).getMessage());
            render(context, new ErrorPage(500, "This page failed", "The service's log says why."));
        }
    }

    private void front(RoutingContext context) {
        FrontPage page = FrontPage.read(service, parameter(context, "list").contains("all"));
        render(context, page.status(), "front", page);
    }

    private void feed(RoutingContext context) {
        Feed named = service.feed(context.pathParam("feed"));
        if (!(named instanceof RowFeed feed)) {
            render(context, 200, "calendar", CalendarPage.read(service, (CalendarFeed) named));
            return;
        }
        boolean failedOnly = parameter(context, "only").contains("failed");
        FeedPage page = FeedPage.read(service, feed, failedOnly, number(context, "after"), number(context, "before"));
        render(context, 200, "feed", page);
    }

    private void member(RoutingContext context) {
        if (!(service.feed(context.pathParam("feed")) instanceof DimensionFeed feed)) {
            throw ErrorPage.notFound("Only a dimension has members.");
        }
        List<String> key = parameter(context, "key");
        MemberHistory history;
        try {
            history = service.read(session -> MemberHistory.of(session, feed, key));
        } catch (WrongSetup wrong) {
            render(context, 400, "member", MemberPage.empty(feed, key, Secrets.hide(wrong.getMessage())));
            return;
        }
        if (history.versions().isEmpty()) {
            render(context, 404, "member", MemberPage.empty(feed, key, "No member has this key."));
        } else {
            long page = number(context, "page").orElse(1L);
            render(context, 200, "member", MemberPage.of(feed, key, history, page));
        }
    }

    /** The request only chooses among the load's reports, so that no part of it goes into a file's path. */
    private void report(RoutingContext context) {
        LoadPage.ReportFile report = LoadPage.reportsOf(service, load(context)).stream()
                .filter(candidate -> candidate.outcome().equals(context.pathParam("outcome")))
                .findFirst()
                .orElseThrow(() -> ErrorPage.notFound("This load has no such report."));
        Context eventLoop = context.vertx().getOrCreateContext();
        AsyncInputStream content = new AsyncInputStream(context.vertx(), eventLoop, report.open());
        eventLoop.runOnContext(ignored -> context.response()
                .putHeader("Content-Type", "text/csv; charset=utf-8")
                .putHeader("Content-Disposition", "attachment; filename=\"" + report.name() + "\"")
                .setChunked(true)
                .send(content)
                .onComplete(sent -> content.close(closed -> {})));
    }

    private void health(RoutingContext context) {
        boolean up = service.isDatabaseUp();
        send(context, up ? 200 : 503, TEXT, up ? "up\n" : "down\n");
    }

    private LoadRecord load(RoutingContext context) {
        String id = context.pathParam("id");
        if (!NUMBER.matcher(id).matches()) {
            throw ErrorPage.notFound("There is no such load.");
        }
        return service.load(Long.parseLong(id));
    }

    /** Vert.x's own decoding would cut a business key at a semicolon. */
    private static List<String> parameter(RoutingContext context, String name) {
        return QueryStringDecoder.builder()
                .semicolonIsNormalChar(true)
                .build(context.request().uri())
                .parameters()
                .getOrDefault(name, List.of());
    }

    private static Optional<Long> number(RoutingContext context, String name) {
        List<String> values = parameter(context, name);
        if (values.size() > 1 || !values.stream().allMatch(NUMBER.asMatchPredicate())) {
            throw new ErrorPage(400, "This address cannot be read", name + " must be one whole number.");
        }
        return values.stream().map(Long::valueOf).findFirst();
    }

    private static void render(RoutingContext context, ErrorPage error) {
        render(context, error.status(), "error", error);
    }

    private static void render(RoutingContext context, int status, String template, Object page) {
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", page, html);
        send(context, status, "text/html; charset=utf-8", html.toString());
    }

    private static void sendResource(RoutingContext context, String name, String type) {
        URL resource = requireNonNull(Pages.class.getResource(name));
        send(context, 200, type, Uncheck.get(() -> IOUtils.toString(resource, UTF_8)));
    }

    static void send(RoutingContext context, int status, String type, String body) {
        Buffer bytes = Buffer.buffer(body);
        // Vert.x would leave the length out of its answer to HEAD.
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", type)
                .putHeader("Content-Length", Integer.toString(bytes.length()))
                .end(bytes);
    }
}
