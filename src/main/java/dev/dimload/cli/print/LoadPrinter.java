package dev.dimload.cli.print;

import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.service.LoadListener;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Prints a line for each load as it is settled, and on a terminal a bar for one that takes a while. */
public final class LoadPrinter implements LoadListener {
    private static final long BAR_FROM_BYTES = 16 << 20;

    private final Terminal terminal;
    private final boolean json;
    private @Nullable ProgressBar bar;
    private @Nullable Delivery shown;
    private boolean anyFailed;

    public LoadPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    public static String line(LoadRecord load) {
        String outcome = switch (load.status()) {
            case LOADED, UNDONE -> load.counts().summary();
            case SKIPPED -> "the same content was loaded before";
            case FAILED -> reason(load);
        };
        boolean dry = load.id() == LoadRecord.DRY_RUN;
        String status = dry && load.status() == Status.LOADED
                ? "would load"
                : load.status().label();
        return String.format(
                Locale.ROOT,
                "%-7s %s/%s  %s  (%s, %.1f s)",
                status,
                load.receipt().feed(),
                MessageText.line(load.receipt().name()),
                outcome,
                dry ? "dry run" : "load " + load.id(),
                load.took().toMillis() / 1000.0);
    }

    /** Why it failed, for a place that already names its file. */
    public static String reason(LoadRecord load) {
        return String.valueOf(load.error())
                .replace(MessageText.line(load.receipt().name()) + ": ", "");
    }

    public synchronized int exitStatus() {
        return anyFailed ? 1 : 0;
    }

    @Override
    public synchronized void progress(Delivery delivery, long bytesRead, long size) {
        if (!terminal.interactive() || size < BAR_FROM_BYTES) {
            return;
        }
        if (shown != null
                && !shown.equals(delivery)
                && shown.feed().name().equals(delivery.feed().name())) {
            closeBar(); // Its load was cut short by an outage.
        }
        if (bar == null) {
            shown = delivery;
            bar = new ProgressBarBuilder()
                    .setTaskName(MessageText.line(delivery.name()))
                    .setInitialMax(size)
                    .setUnit(" MB", 1 << 20)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .clearDisplayOnFinish()
                    .build();
        }
        if (delivery.equals(shown)) {
            bar.stepTo(bytesRead);
        }
    }

    @Override
    public synchronized void settled(LoadResult settled) {
        closeBar();
        LoadRecord load = settled.load();
        anyFailed |= load.status() == Status.FAILED;
        PrintStream people = json ? terminal.err() : terminal.out();
        people.println(line(load));
        if (load.effective() != null && load.status() == Status.LOADED) {
            people.println("        " + load.effective().summary());
        }
        load.notes().forEach(note -> people.println("        " + note));
        if (load.id() == LoadRecord.DRY_RUN && !settled.sample().isEmpty()) {
            TextTable sample = new TextTable(List.of("change", "key", "column", "old", "new"));
            settled.sample()
                    .forEach(change -> sample.add(Arrays.asList(
                            change.outcome().label(), change.key(), change.column(), change.before(), change.after())));
            sample.print(people);
        }
        if (json) {
            terminal.out().println(LoadJson.of(load));
        }
    }

    private void closeBar() {
        if (bar != null) {
            bar.close();
        }
        bar = null;
        shown = null;
    }
}
