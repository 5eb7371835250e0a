package dev.dimload.load;

import com.carrotsearch.hppc.LongHashSet;
import org.jspecify.annotations.Nullable;

/** A set of 64-bit key hashes, in shards, so that growing it never needs room for a second copy. */
public final class KeyHashes {
    private static final int SHARD_BITS = 8;

    private final @Nullable LongHashSet[] shards = new LongHashSet[1 << SHARD_BITS];

    /** False where it was there already. */
    public boolean add(long hash) {
        int index = (int) (hash >>> (Long.SIZE - SHARD_BITS));
        LongHashSet shard = shards[index];
        if (shard == null) {
            shard = new LongHashSet();
            shards[index] = shard;
        }
        return shard.add(hash);
    }

    public boolean contains(long hash) {
        LongHashSet shard = shards[(int) (hash >>> (Long.SIZE - SHARD_BITS))];
        return shard != null && shard.contains(hash);
    }
}
