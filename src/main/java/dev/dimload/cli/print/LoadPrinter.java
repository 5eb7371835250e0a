package dev.dimload.cli.print;

import dev.dimload.action.status.OpenFailures;
import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadListener;
import dev.dimload.load.LoadResult;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Prints the result of each load, and on a terminal a progress bar for a large file. */
public final class LoadPrinter implements LoadListener {
    private static final long BAR_FROM_BYTES = 16 << 20;

    private final Terminal terminal;
    private final boolean json;
    private @Nullable ProgressBar bar;
    private @Nullable Delivery barDelivery;
    private boolean anyFailed;

    public LoadPrinter(Terminal terminal, boolean json) {
        this.terminal = terminal;
        this.json = json;
    }

    public static String line(LoadRecord load) {
        String outcome = switch (load.status()) {
            case LOADED, UNDONE -> load.counts().summary();
            case SKIPPED -> "the same content was loaded before";
            case FAILED -> OpenFailures.reason(load);
        };
        boolean dry = load.id() == LoadRecord.DRY_RUN;
        String status = dry && load.status() == Status.LOADED
                ? "would load"
                : load.status().label();
        String file = load.feed() + "/" + MessageText.line(load.name());
        String id = dry ? "dry run" : "load " + load.id();
        double seconds = load.took().toMillis() / 1000.0;
        return String.format(Locale.ROOT, "%-7s %s  %s  (%s, %.1f s)", status, file, outcome, id, seconds);
    }

    public synchronized int exitStatus() {
        return anyFailed ? 1 : 0;
    }

    @Override
    public synchronized void progress(Delivery delivery, long bytesRead, long size) {
        if (!terminal.interactive() || size < BAR_FROM_BYTES) {
            return;
        }
        if (barDelivery != null
                && !barDelivery.equals(delivery)
                && barDelivery.feed().name().equals(delivery.feed().name())) {
            closeBar(); // Its load was cut short by an outage.
        }
        if (bar == null) {
            barDelivery = delivery;
            bar = new ProgressBarBuilder()
                    .setTaskName(MessageText.line(delivery.name()))
                    .setInitialMax(size)
                    .setUnit(" MB", 1 << 20)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .clearDisplayOnFinish()
                    .build();
        }
        if (delivery.equals(barDelivery)) {
            bar.stepTo(bytesRead);
        }
    }

    @Override
    public synchronized void finished(LoadResult result) {
        closeBar();
        LoadRecord load = result.load();
        anyFailed |= load.status() == Status.FAILED;
        PrintStream messages = json ? terminal.err() : terminal.out();
        messages.println(line(load));
        if (load.effective() != null && load.status() == Status.LOADED) {
            messages.println("        " + load.effective().summary());
        }
        load.notes().forEach(note -> messages.println("        " + note));
        if (load.id() == LoadRecord.DRY_RUN && !result.sample().isEmpty()) {
            TextTable sample = new TextTable(List.of("change", "key", "column", "old", "new"));
            result.sample()
                    .forEach(change -> sample.add(Arrays.asList(
                            change.outcome().label(), change.key(), change.column(), change.before(), change.after())));
            sample.print(messages);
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
        barDelivery = null;
    }
}
