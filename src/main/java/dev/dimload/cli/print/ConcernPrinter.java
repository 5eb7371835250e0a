package dev.dimload.cli.print;

import dev.dimload.action.status.Concern;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;

/** Prints what needs attention, a paragraph each. */
public final class ConcernPrinter {
    private ConcernPrinter() {}

    public static void print(List<Concern> concerns, PrintStream out) {
        out.println(Concern.headline(concerns) + (concerns.isEmpty() ? "." : ":"));
        for (Concern concern : concerns) {
            String feed = concern.feed() == null ? "" : concern.feed() + ", ";
            String load = concern.load() == null ? "" : " (load " + concern.load() + ")";
            out.println();
            Stream.of(
                            concern.kind().words() + ": " + feed + concern.subject() + load,
                            "  " + concern.cause(),
                            "  " + concern.advice())
                    .forEach(line -> out.println(MessageText.line(line)));
        }
    }
}
