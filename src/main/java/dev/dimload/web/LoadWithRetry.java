package dev.dimload.web;

import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import org.jspecify.annotations.Nullable;

/**
 * A load, and the later load that tried its file again.
 *
 * @param retry the latest try, if the file came back from {@code failed/}
 */
public record LoadWithRetry(LoadRecord load, @Nullable LoadRecord retry) {

    static LoadWithRetry read(LoadPages ledger, LoadRecord load) {
        return new LoadWithRetry(load, ledger.latestRetry(load.id()).orElse(null));
    }

    public boolean isRepaired() {
        return retry != null && (retry.status() == Status.LOADED || retry.status() == Status.SKIPPED);
    }
}
