package dev.dimload.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.problem.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Where a command writes: results to {@code out}, and everything else to {@code err}. */
public record Terminal(PrintStream out, PrintStream err, boolean interactive) {

    /** Takes over the process's streams, so that no library's line can show a password or spoil the results. */
    @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
    public static Terminal ofProcess() {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8) {
            @Override
            public void print(@Nullable String text) {
                super.print(Secrets.hide(String.valueOf(text)));
            }
        };
        System.setOut(err);
        System.setErr(err);
        return new Terminal(out, err, System.console() != null);
    }
}
