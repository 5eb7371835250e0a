package dev.dimload.web;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;

/** Sees every request before Camel does, whatever its path, and turns away those that no route should get. */
final class Gate {
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store");

    private final Access access;

    Gate(Access access) {
        this.access = access;
    }

    void guard(Router router) {
        router.route().order(Integer.MIN_VALUE).handler(this::check).failureHandler(Gate::fail);
        router.route()
                .last()
                .handler(context -> context.response()
                        .setStatusCode(404)
                        .putHeader("Content-Type", Reply.HTML)
                        .end(Templates.render("notice", Notice.notFound("There is no page at this address."))));
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        HEADERS.forEach(context.response()::putHeader);
        HostAndPort authority = request.authority();
        if (authority == null || !access.answersTo(authority.host())) {
            refuse(context, 403, "This page answers only to localhost and loopback addresses.");
        } else if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            context.response().putHeader("Allow", "GET, HEAD");
            refuse(context, 405, "This page is read-only.");
        } else if (!context.normalizedPath().equals(WebRoutes.HEALTH)
                && !access.admits(request.getHeader("Authorization"))) {
            context.response().putHeader("WWW-Authenticate", "Basic realm=\"dimload\", charset=\"UTF-8\"");
            refuse(context, 401, "This page needs its password, under any user name.");
        } else {
            // Decoding them here fails a malformed query before Camel has made an exchange for it.
            context.queryParams();
            context.next();
        }
    }

    private static void fail(RoutingContext context) {
        if (context.response().headWritten()) {
            context.response().reset();
        } else if (context.statusCode() / 100 == 4) {
            refuse(context, context.statusCode(), "This request cannot be read.");
        } else {
            refuse(context, 500, "This request failed.");
        }
    }

    private static void refuse(RoutingContext context, int status, String reason) {
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", Reply.TEXT)
                .end(reason + "\n");
    }
}
