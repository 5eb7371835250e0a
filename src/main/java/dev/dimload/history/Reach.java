package dev.dimload.history;

/** How much of a member's history a row changes that is newer than all of it. */
public enum Reach {
    NOTHING,
    CURRENT_VERSION,
    EVERY_VERSION;

    public static Reach of(Rules rules, Version current, Observation observation) {
        if (observation.isGone()) {
            return CURRENT_VERSION;
        }
        Values after = new Comparison(rules, current, observation).after();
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
