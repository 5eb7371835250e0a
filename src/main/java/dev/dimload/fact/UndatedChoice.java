package dev.dimload.fact;

import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import java.util.List;

/** Which of its member's versions a fact with no time takes. */
@FunctionalInterface
public interface UndatedChoice {
    UndatedChoice NEWEST = (target, keys, candidates) ->
            candidates.stream().map(own -> VersionSelector.at(own, null)).toList();

    /** For each key, one of its {@code candidates}, which are in time order. */
    List<Version> choose(SurrogateKeyResolver target, List<Values> keys, List<List<Version>> candidates);
}
