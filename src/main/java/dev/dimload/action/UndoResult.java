package dev.dimload.action;

import java.util.Locale;

/** What undoing a load did, in rows. */
public record UndoResult(long load, long removed, long restored, long repointed, long placeholders) {

    public String summary() {
        return String.format(
                        Locale.ROOT, "%,d %s removed, %,d restored", removed, removed == 1 ? "row" : "rows", restored)
                + (repointed == 0 ? "" : String.format(Locale.ROOT, ", %,d facts re-pointed", repointed))
                + (placeholders == 0
                        ? ""
                        : String.format(Locale.ROOT, ", %,d kept as placeholders for facts", placeholders));
    }
}
