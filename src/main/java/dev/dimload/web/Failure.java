package dev.dimload.web;

import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import org.jspecify.annotations.Nullable;

/**
 * A failed load, and what became of its file.
 *
 * @param retry the latest try, if the file came back from {@code failed/}
 */
public record Failure(LoadRecord load, @Nullable LoadRecord retry) {

    static Failure read(LoadPages ledger, LoadRecord load) {
        return new Failure(load, ledger.latestRetry(load.id()).orElse(null));
    }

    public boolean isRepaired() {
        return retry != null && (retry.status() == Status.LOADED || retry.status() == Status.SKIPPED);
    }
}
