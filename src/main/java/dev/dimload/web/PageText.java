package dev.dimload.web;

import static dev.dimload.value.MessageText.count;

import dev.dimload.action.status.Concern;
import dev.dimload.action.status.OpenFailures;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers, times and messages as the pages spell them. */
public final class PageText {

    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private PageText() {}

    public static String size(long bytes) {
        if (bytes < 1000) {
            return count(bytes, "byte");
        }
        return bytes < 1_000_000
                ? String.format(Locale.ROOT, "%.1f kB", bytes / 1e3)
                : String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }

    public static String time(Instant time) {
        return SECONDS.format(time.atOffset(ZoneOffset.UTC)) + " UTC";
    }

    public static String ago(Instant time) {
        Duration age = Duration.between(time, Instant.now());
        if (age.toMinutes() < 1) {
            return "just now";
        }
        if (age.toHours() < 1) {
            return count(age.toMinutes(), "minute") + " ago";
        }
        return (age.toDays() < 2 ? count(age.toHours(), "hour") : count(age.toDays(), "day")) + " ago";
    }

    public static String took(Duration took) {
        if (took.toSeconds() < 1) {
            return took.toMillis() + " ms";
        }
        return took.toMinutes() < 1
                ? String.format(Locale.ROOT, "%.1f s", took.toMillis() / 1e3)
                : took.toMinutes() + " min " + took.toSecondsPart() + " s";
    }

    public static String file(LoadRecord load) {
        return MessageText.line(load.name());
    }

    /** The load's counts, or why it has none. */
    public static String result(LoadRecord load) {
        return switch (load.status()) {
            case LOADED, UNDONE -> load.counts().summary();
            case SKIPPED -> "The same content was loaded before.";
            case FAILED -> MessageText.sentence(OpenFailures.reason(load));
        };
    }

    /** Where an entry of the list leads: to its load, else to its feed where that has a page. */
    public static @Nullable String link(Concern concern) {
        if (concern.load() != null) {
            return LoadPage.address(concern.load());
        }
        return concern.feed() == null || concern.kind() == Concern.Kind.FEED_FILE
                ? null
                : FeedPage.address(concern.feed());
    }
}
