package dev.dimload.cli;

import java.util.List;

/** Keeps the libraries quiet unless they are asked for. It must run before the first logger is made. */
final class Logging {
    private static final String PREFIX = "org.slf4j.simpleLogger.";

    private Logging() {}

    static void configure(boolean verbose) {
        set("showThreadName", "false");
        set("showLogName", Boolean.toString(verbose));
        set("showDateTime", "true");
        set("dateTimeFormat", "yyyy-MM-dd HH:mm:ss");
        if (verbose) {
            set("log.dev.dimload", "debug");
            return;
        }
        // dimload says in a sentence what these would say with a stack trace, and some with a password.
        List.of(
                        "org.apache.camel",
                        "org.quartz",
                        "org.springframework",
                        "com.zaxxer",
                        "org.flywaydb",
                        "io.vertx",
                        "io.netty")
                .forEach(library -> set("log." + library, "off"));
    }

    private static void set(String setting, String value) {
        System.getProperties().putIfAbsent(PREFIX + setting, value);
    }
}
