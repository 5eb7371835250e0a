package dev.dimload.fact;

import java.util.List;

/** What a load does about the facts that are there already. Under {@code append} that is nothing. */
interface StoredFacts {
    StoredFacts LEFT_ALONE = new StoredFacts() {};

    /** Gives each fact the stored row that it updates, if there is one. It only reads. */
    default void match(List<Fact> chunk) {}

    /** Removes the stored rows that these facts take the place of, and tells how many. */
    default long makeRoom(List<Fact> batch) {
        return 0;
    }
}
