package dev.dimload.source.query;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.SourceRow;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Sums up some columns of a result's rows, in any order. The ledger stores it, so it must never change. */
public final class ResultDigest {
    private final List<String> columns;
    private final int[] positions;
    private final HashStream64 hash = Hashing.komihash5_0().hashStream();
    private long sum;

    /** Of those {@code wanted} columns that the result has. */
    ResultDigest(Header result, List<ExpectedHeader> wanted) {
        positions = wanted.stream()
                .mapToInt(result::positionOf)
                .filter(position -> position >= 0)
                .distinct()
                .toArray();
        columns = Arrays.stream(positions).mapToObj(result.names()::get).toList();
    }

    void add(SourceRow row) {
        hash.reset();
        for (int position : positions) {
            String cell = row.cells()[position];
            hash.putBoolean(cell == null).putString(Objects.toString(cell, ""));
        }
        sum += hash.getAsLong();
    }

    public List<String> columns() {
        return columns;
    }

    /** Of the rows that have been read so far. */
    public long value() {
        return sum;
    }
}
