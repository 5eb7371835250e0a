package dev.dimload.dimension.load;

import dev.dimload.history.Plan;
import dev.dimload.history.Sightings;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Version;
import java.util.List;

/** What the lookup found of one member: as little as will decide its rows. */
sealed interface Match {
    Match NOTHING = new Stored(List.of());

    /** Its current row is the same as the incoming one. */
    record Same(long id, Plan.Sighted sighted) implements Match {}

    /** Its rows, which are all older than the one incoming row. */
    record Stored(List<Version> rows) implements Match {}

    /** Its rows and all that the ledger remembers. */
    record Recalled(StoredMember member, Sightings sightings, boolean late) implements Match {}
}
