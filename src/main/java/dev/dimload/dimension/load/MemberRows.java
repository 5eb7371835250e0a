package dev.dimload.dimension.load;

import dev.dimload.history.Observation;
import java.util.List;

/** One member's rows in this load, in time order, no two with one time. */
record MemberRows(long member, List<Row> rows) {
    Observation first() {
        return rows.get(0).observation();
    }
}
