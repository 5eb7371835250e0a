package dev.dimload.ledger;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Counts a load's rejected rows by a short hash of their keys, so that it stays small however many there are. */
public final class RejectedKeys {
    private static final int HASH_BITS = 16;
    private static final long HASH_MASK = (1 << HASH_BITS) - 1;

    private final Map<Long, Long> counts = new HashMap<>();

    static RejectedKeys of(Long[] stored) {
        RejectedKeys keys = new RejectedKeys();
        Arrays.stream(stored).forEach(packed -> keys.counts.put(packed & HASH_MASK, packed >>> HASH_BITS));
        return keys;
    }

    /** The ledger stores the hash, so it must never change. */
    public void add(String key) {
        counts.merge(Hashing.komihash5_0().hashCharsToLong(key) & HASH_MASK, 1L, Long::sum);
    }

    /** How many of these rows were not rejected the other time. */
    public long countBeyond(RejectedKeys other) {
        return counts.entrySet().stream()
                .mapToLong(count -> Math.max(0, count.getValue() - other.counts.getOrDefault(count.getKey(), 0L)))
                .sum();
    }

    long[] stored() {
        return counts.entrySet().stream()
                .mapToLong(count -> count.getValue() << HASH_BITS | count.getKey())
                .toArray();
    }
}
