package dev.dimload.history;

import dev.dimload.history.Verdict.Difference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An observation against a member's newest version: the verdict, and the values that the member has after it. */
final class Comparison {
    private final Observation observation;
    private final List<Version> older;
    private final Values before;
    private final @Nullable String[] after;
    private final List<Difference> changes = new ArrayList<>(2);
    private final List<Difference> fixed = new ArrayList<>(0);
    private Outcome outcome;

    /** {@code older} are the member's other versions, in time order. */
    Comparison(Rules rules, List<Version> older, Version newest, Observation observation) {
        this.older = older;
        this.observation = observation;
        this.before = newest.values();
        this.after = before.copy(rules.width());
        this.outcome = newest.period().current() ? Outcome.UNCHANGED : Outcome.NEW;
        if (observation.kind() == Observation.Presence.ERASED_CHANGE) {
            count(Outcome.TYPE2);
        }
        // Untracked columns come last, so by then it is known whether a version starts.
        for (Attribute attribute : rules.attributes()) {
            if (observation.coverage().carries(attribute.slot())) {
                compare(attribute);
            }
        }
    }

    Verdict verdict() {
        return new Verdict(outcome, changes, fixed, null);
    }

    Values after() {
        return new Values(after);
    }

    boolean startsVersion() {
        return outcome == Outcome.NEW || outcome == Outcome.TYPE2;
    }

    private void compare(Attribute attribute) {
        Field field = attribute.field();
        String was = before.get(field.slot());
        String now = observation.values().get(field.slot());
        if (field.type().same(was, now)) {
            return;
        }
        Difference difference = new Difference(field.name(), was, now);
        boolean wasNull = field.type().normal(was) == null;
        boolean filling = wasNull && observation.coverage().fills().contains(field.slot());
        if (attribute.scd() == Scd.TYPE_0) {
            compareFixed(attribute, wasNull ? firstValue(field, now) : was, now);
        } else if (attribute.scd() == Scd.NONE && !filling) {
            after[field.slot()] = startsVersion() ? now : was;
        } else {
            changes.add(difference);
            take(attribute, was, now);
            count(filling ? Outcome.TYPE1 : outcomeOf(attribute.scd()));
        }
    }

    private void compareFixed(Attribute attribute, @Nullable String first, @Nullable String now) {
        Field field = attribute.field();
        String was = before.get(field.slot());
        if (!field.type().same(first, now)) {
            fixed.add(new Difference(field.name(), first, now));
        }
        if (!field.type().same(was, first)) {
            changes.add(new Difference(field.name(), was, first));
            take(attribute, was, first);
            count(Outcome.TYPE1);
        }
    }

    /** The newest version lacks a Type 0 value that older ones have if it was made while the column was out of the feed. */
    private @Nullable String firstValue(Field field, @Nullable String otherwise) {
        for (Version version : older) {
            String value = version.values().get(field.slot());
            if (!version.isEmpty() && field.type().normal(value) != null) {
                return value;
            }
        }
        return otherwise;
    }

    private void take(Attribute attribute, @Nullable String was, @Nullable String now) {
        after[attribute.slot()] = now;
        String next = attribute.scd() == Scd.TYPE_3 ? was : now;
        for (Field derived : attribute.derived()) {
            after[derived.slot()] = next;
            next = before.get(derived.slot());
        }
    }

    private void count(Outcome other) {
        if (other.compareTo(outcome) < 0) {
            outcome = other;
        }
    }

    private static Outcome outcomeOf(Scd scd) {
        return switch (scd) {
            case TYPE_2, TYPE_6 -> Outcome.TYPE2;
            case TYPE_3 -> Outcome.TYPE3;
            case TYPE_0, TYPE_1, NONE -> Outcome.TYPE1;
        };
    }
}
