package dev.dimload.web;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.auth.User;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BasicAuthHandler;
import io.vertx.ext.web.handler.HttpException;
import java.util.Map;

/** Checks the host, the method and the password of every request, whatever its path, before any page sees it. */
final class AccessGuard {
    private static final Map<String, String> SECURITY_HEADERS = Map.of(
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
    private final BasicAuthHandler basicAuth;

    AccessGuard(Access access) {
        this.access = access;
        this.basicAuth = BasicAuthHandler.create((login, result) -> result.handle(
                access.admits(login.getString("password"))
                        ? Future.succeededFuture(User.fromName("visitor"))
                        : Future.failedFuture("wrong password")));
    }

    void addTo(Router router) {
        router.route()
                .order(Integer.MIN_VALUE)
                .handler(this::check)
                .handler(AccessGuard::checkQuery)
                .failureHandler(this::explainFailure);
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        SECURITY_HEADERS.forEach(context.response()::putHeader);
        HostAndPort authority = request.authority();
        if (authority == null || !access.answersTo(authority.host())) {
            refuse(context, 403, "This page answers only to localhost and loopback addresses.");
        } else if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            context.response().putHeader("Allow", "GET, HEAD");
            refuse(context, 405, "This page is read-only.");
        } else if (needsLogin(context)) {
            basicAuth.handle(context);
        } else {
            context.next();
        }
    }

    /** Decoding a malformed query fails the request with 400, even for a page that takes no parameters. */
    private static void checkQuery(RoutingContext context) {
        context.queryParams();
        context.next();
    }

    private boolean needsLogin(RoutingContext context) {
        return access.hasPassword()
                && context.user() == null
                && !context.normalizedPath().equals(Pages.HEALTH);
    }

    private void explainFailure(RoutingContext context) {
        if (context.response().headWritten()) {
            context.response().reset();
        } else if (context.failure() instanceof HttpException && needsLogin(context)) {
            // Vert.x would answer a malformed login with 400, and its challenge does not tell browsers to send UTF-8.
            context.response().putHeader("WWW-Authenticate", "Basic realm=\"dimload\", charset=\"UTF-8\"");
            refuse(context, 401, "This page needs its password, under any user name.");
        } else if (context.statusCode() / 100 == 4) {
            refuse(context, context.statusCode(), "This request cannot be read.");
        } else {
            refuse(context, 500, "This request failed.");
        }
    }

    private static void refuse(RoutingContext context, int status, String reason) {
        Pages.send(context, status, Pages.TEXT, reason + "\n");
    }
}
