package dev.dimload.load;

import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.SampledChange;
import java.util.List;

/** How a delivery ended. */
public record LoadResult(LoadRecord load, List<SampledChange> sample) {}
