package dev.dimload.ledger;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** When a file took effect, and where that time came from. There is none where each row has its own. */
public record EffectiveTime(@Nullable Instant time, Origin origin) {
    public static final EffectiveTime OF_EACH_ROW = new EffectiveTime(null, Origin.ROWS);

    public enum Origin {
        AS_OF("--as-of"),
        NAME("the file's name"),
        ARRIVAL("its arrival"),
        ROWS("each row's own time");

        private final String words;

        Origin(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }

        /** As the ledger and JSON spell it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Whether someone gave the file its time, which arrival does not. */
    public boolean isGiven() {
        return origin == Origin.AS_OF || origin == Origin.NAME;
    }

    /** Such as "dated 2024-03-01T00:00:00Z, by the file's name". */
    public String summary() {
        return time == null ? "dated by " + origin.words : "dated " + time + ", by " + origin.words;
    }
}
