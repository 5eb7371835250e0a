package dev.dimload.load;

/** Hears what the routes do. Several feeds may call at once. */
public interface LoadListener {
    default void progress(Delivery delivery, long bytesRead, long size) {}

    /** The load is in the ledger, and its file has been moved. */
    void finished(LoadResult result);
}
