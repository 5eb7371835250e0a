package dev.dimload.fact;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.load.KeyHashes;
import dev.dimload.load.Load;
import dev.dimload.load.Rejection;

/**
 * Finds the keys that come twice in a keyed fact file. The first repeat spoils the pass, whose rest only notes the last
 * line of each repeated key. The next pass leaves out the rows before that line.
 */
final class RepeatedFacts {
    private final Load load;
    // Under a second hash, so that two keys must share 128 bits for one to be taken for the other.
    private final LongLongHashMap lastLines = new LongLongHashMap();
    private KeyHashes met = new KeyHashes();
    private boolean spoiled;

    RepeatedFacts(Load load) {
        this.load = load;
    }

    void beginPass() {
        met = new KeyHashes();
        spoiled = false;
    }

    boolean isSpoiled() {
        return spoiled;
    }

    void sift(FactChunk chunk, Key key) {
        chunk.sift(fact -> {
            Values values = fact.values();
            long last = lastLines.isEmpty() ? 0 : lastLines.get(key.hash(values, 1));
            if (fact.line() < last) {
                if (load.feed().intake().failOnDuplicate()) {
                    throw Rejection.keyTwice(key.show(values), load.place(fact.line()), load.place(last));
                }
                return Rejection.duplicate(fact.line(), key.show(values), load.place(last));
            }
            if (!met.add(key.hash(values, 0)) && fact.line() != last) {
                lastLines.put(key.hash(values, 1), fact.line());
                spoiled = true;
            }
            return null;
        });
    }
}
