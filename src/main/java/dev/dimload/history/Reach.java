package dev.dimload.history;

import java.time.Instant;
import java.util.List;

/** How much of a member's history a row changes that is newer than all of it. */
public enum Reach {
    NOTHING,
    CURRENT_VERSION,
    EVERY_VERSION;

    public static Reach of(Rules rules, Version current, Observation observation) {
        // A deletion that empties the current version sends its facts to the one before.
        if (observation.isGone()) {
            Instant end = rules.validity().end(observation.at());
            return end == null || end.isAfter(current.period().start()) ? CURRENT_VERSION : EVERY_VERSION;
        }
        Values after = new Comparison(rules, List.of(), current, observation).after();
        Reach reach = NOTHING;
        for (Attribute attribute : rules.attributes()) {
            if (!attribute.field().same(current.values(), after)) {
                if (!attribute.memberWide().isEmpty()) {
                    return EVERY_VERSION;
                }
                reach = CURRENT_VERSION;
            }
        }
        return reach;
    }
}
