package dev.dimload.cli;

import dev.dimload.cli.print.Terminal;
import dev.dimload.service.ClockChangeJobStore;
import java.util.Arrays;
import java.util.List;

/** Runs one command and exits with its status. */
public final class Main {
    private static final String PREFIX = "org.slf4j.simpleLogger.";

    private Main() {}

    public static void main(String[] arguments) {
        Terminal terminal = Terminal.ofProcess();
        configureLogging(Arrays.asList(arguments).contains("--verbose"));
        System.exit(Dimload.execute(terminal, System.getenv(), arguments));
    }

    /** Keeps the libraries quiet unless they are asked for. It must run before the first logger is made. */
    private static void configureLogging(boolean verbose) {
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
                        ClockChangeJobStore.class.getName(),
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
