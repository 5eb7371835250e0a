package dev.dimload.web;

import dev.dimload.service.Engine;
import io.vertx.core.VertxOptions;
import io.vertx.ext.web.Router;
import org.apache.camel.CamelContext;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpRouter;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServerConfiguration;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the Vert.x server of the pages as a service of a running Camel, so that it stops when Camel does. */
public final class StatusServer {
    private static final Logger LOG = LoggerFactory.getLogger(StatusServer.class);
    /** Each worker thread may hold a database connection, and the loads need the rest of the pool. */
    private static final int WORKERS = 8;

    private StatusServer() {}

    /** A page that cannot be served is reported, and is no reason to stop loading. */
    public static void start(Engine engine, Access access) {
        CamelContext camel = engine.camel();
        VertxPlatformHttpServerConfiguration settings = new VertxPlatformHttpServerConfiguration();
        settings.setBindHost(access.address());
        settings.setBindPort(access.port());
        settings.getBodyHandler().setHandleFileUploads(false);
        VertxOptions options = new VertxOptions().setEventLoopPoolSize(1).setWorkerPoolSize(WORKERS);
        options.getFileSystemOptions().setClassPathResolvingEnabled(false);
        camel.getRegistry().bind("dimload-vertx", options);
        try {
            camel.addService(new VertxPlatformHttpServer(settings), true, true);
            Router router =
                    VertxPlatformHttpRouter.lookup(camel, VertxPlatformHttpRouter.getRouterNameFromPort(access.port()));
            new AccessGuard(access).addTo(router);
            new Pages(new ServiceView(engine)).addTo(router);
            LOG.info("the status page is at {}", access.url());
        } catch (Exception failure) {
            LOG.debug("the status page did not start", failure);
            String reason = ExceptionUtils.getRootCause(failure).getMessage();
            LOG.warn(
                    "no status page at {}: {}; loading goes on, and --port chooses another port", access.url(), reason);
        }
    }
}
