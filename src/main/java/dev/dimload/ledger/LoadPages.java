package dev.dimload.ledger;

import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Optional;

/** Reads the ledger a page at a time, by load id, so that the last page costs no more than the first. */
public final class LoadPages {
    private final Ledger ledger;

    public LoadPages(Session session) {
        this.ledger = new Ledger(session);
    }

    /** The feed's loads below an id, newest first. */
    public List<LoadRecord> before(String feed, boolean failedOnly, long id, int limit) {
        // With "feed = ?" the planner may walk the primary key instead, through every newer load of the other feeds.
        String condition = "feed >= ? and (feed, id) < (?, ?) order by feed desc, id desc limit ?";
        return ledger.where(only(failedOnly) + condition, feed, feed, id, limit);
    }

    /** The feed's loads above an id, oldest first. */
    public List<LoadRecord> after(String feed, boolean failedOnly, long id, int limit) {
        String condition = "feed <= ? and (feed, id) > (?, ?) order by feed, id limit ?";
        return ledger.where(only(failedOnly) + condition, feed, feed, id, limit);
    }

    /** Of all feeds, newest first. */
    public List<LoadRecord> latestFailed(int limit) {
        return ledger.where("status = 'failed' order by id desc limit ?", limit);
    }

    /** The latest try of a load's file, which may have come back more than once. */
    public Optional<LoadRecord> latestRetry(long load) {
        return ledger.where("""
                id = (with recursive tries as (
                          select id from dimload.load where retries = ?
                          union
                          select again.id from tries join dimload.load again on again.retries = tries.id)
                      select max(id) from tries)""", load).stream().findFirst();
    }

    private static String only(boolean failed) {
        return failed ? "status = 'failed' and " : "";
    }
}
