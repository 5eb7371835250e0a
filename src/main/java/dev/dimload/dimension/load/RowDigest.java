package dev.dimload.dimension.load;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.Coverage;
import dev.dimload.history.Rules;
import dev.dimload.history.Values;
import dev.dimload.source.CopyText;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Hashes a row's cells as COPY prints them, so that stored rows can be hashed without being parsed. */
final class RowDigest {
    private final int[] compared;
    private final int[] untracked;
    private final CopyText text = new CopyText(256);

    /** 128 bits over the key and the compared columns, and 64 over the untracked columns. */
    record Of(long place, long check, long untracked) {}

    RowDigest(Rules rules, Coverage coverage) {
        compared = IntStream.range(0, rules.firstUntracked())
                .filter(coverage::carries)
                .toArray();
        untracked = IntStream.range(rules.firstUntracked(), rules.observedWidth())
                .filter(coverage::carries)
                .toArray();
    }

    Of of(Values row) {
        text.clear();
        for (int slot : untracked) {
            text.cell(row.get(slot));
        }
        int middle = text.size();
        for (int slot : compared) {
            text.cell(row.get(slot));
        }
        return hash(text.bytes(), 0, middle, text.size() - 1);
    }

    /** A line of the cells that {@link #slots} names, from {@code start} on. */
    Of of(byte[] line, int start) {
        int middle = start;
        for (int tabs = 0; tabs < untracked.length; middle++) {
            tabs += line[middle] == '\t' ? 1 : 0;
        }
        return hash(line, start, middle, line.length - 1);
    }

    IntStream slots() {
        return IntStream.concat(Arrays.stream(untracked), Arrays.stream(compared));
    }

    private static Of hash(byte[] bytes, int start, int middle, int end) {
        HashValue128 hash = Hashing.xxh3_128().hashBytesTo128Bits(bytes, middle, end - middle);
        long untracked = middle == start ? 0 : Hashing.xxh3_64().hashBytesToLong(bytes, start, middle - start);
        return new Of(hash.getLeastSignificantBits(), hash.getMostSignificantBits(), untracked);
    }
}
