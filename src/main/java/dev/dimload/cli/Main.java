package dev.dimload.cli;

import dev.dimload.cli.print.Terminal;
import java.util.Arrays;

/** Runs one command and exits with its status. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Terminal terminal = Terminal.ofProcess();
        Logging.configure(Arrays.asList(arguments).contains("--verbose"));
        System.exit(Dimload.execute(terminal, System.getenv(), arguments));
    }
}
