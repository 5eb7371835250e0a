package dev.dimload.ledger;

import java.util.Locale;

/** How a load ended. */
public enum Status {
    LOADED,
    SKIPPED,
    FAILED,
    UNDONE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Status of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }
}
