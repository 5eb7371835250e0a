package dev.dimload.service;

import dev.dimload.feed.HomeSettings;
import dev.dimload.problem.WrongSetup;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.component.quartz.QuartzComponent;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.DefaultMainShutdownStrategy;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;

/** How Camel is set up for a home. */
final class CamelSettings {
    /** So many feeds can load side by side. */
    private static final int POLLING_THREADS = 16;

    private CamelSettings() {}

    static void apply(Main main, Path home) {
        ClassLoader libraries = libraries(home.resolve("lib"));
        // Camel's and Quartz's threads inherit it.
        Thread.currentThread().setContextClassLoader(libraries);
        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeInitialize(BaseMainSupport starting) {
                if (starting.getCamelContext() != null) {
                    starting.getCamelContext().setApplicationContextClassLoader(libraries);
                }
            }
        });
        main.setDefaultPropertyPlaceholderLocation("false");
        // For the placeholders and component settings of users' routes.
        Properties properties = new HomeSettings(home).all();
        properties.setProperty("dimload.home", home.toString());
        main.setInitialProperties(properties);
        ((DefaultMainShutdownStrategy) main.getShutdownStrategy()).disableHangupSupport();
        main.configure()
                .withName("dimload")
                .withRoutesIncludePattern("false")
                .withBasePackageScanEnabled(false)
                .withJmxEnabled(false)
                // Caching would pull a whole file into the heap.
                .withStreamCachingEnabled(false)
                .withShutdownTimeout(5);
    }

    // A component that is added to a running context does not start its scheduler by itself.
    static void startQuartz(CamelContext camel) throws Exception {
        addQuartz(camel).onCamelContextStarted(camel, true);
    }

    static QuartzComponent addQuartz(CamelContext camel) {
        QuartzComponent quartz = new QuartzComponent();
        quartz.setEnableJmx(false);
        // Quartz shares a scheduler among all in the JVM that give the same name.
        quartz.setProperties(Map.of(
                "org.quartz.scheduler.instanceName",
                camel.getUuidGenerator().generateUuid(),
                "org.quartz.jobStore.class",
                ClockChangeJobStore.class.getName(),
                "org.quartz.threadPool.threadCount",
                Integer.toString(POLLING_THREADS)));
        camel.addComponent("quartz", quartz);
        return quartz;
    }

    private static ClassLoader libraries(Path folder) {
        List<URL> jars = new ArrayList<>();
        for (File jar : Objects.requireNonNullElse(
                folder.toFile().listFiles((any, name) -> name.endsWith(".jar")), new File[0])) {
            try {
                jars.add(jar.toURI().toURL());
            } catch (MalformedURLException e) {
                throw new WrongSetup("cannot read " + jar, e);
            }
        }
        ClassLoader own = CamelSettings.class.getClassLoader();
        return jars.isEmpty() ? own : new URLClassLoader(jars.toArray(URL[]::new), own);
    }
}
