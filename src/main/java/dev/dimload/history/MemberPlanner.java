package dev.dimload.history;

import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much must be read of a member, and what its rows in a file come to. However little it asks for, the plan is
 * the one that the member's whole history would give.
 *
 * @param highWaterMark the latest time at which an earlier load observed anything
 * @param maySight tells which sightings are cheaper than journal entries in this load
 */
public record MemberPlanner(Rules rules, Instant highWaterMark, Predicate<Plan.Sighted> maySight) {
    private static final List<Verdict> NEW = List.of(Verdict.of(Outcome.NEW));
    private static final List<Verdict> UNCHANGED = List.of(Verdict.of(Outcome.UNCHANGED));

    /** Whether the member has one row in the file, and that is newer than all that is known of it. */
    public boolean isInOrder(List<Observation> rows, List<Version> versions) {
        Instant at = rows.get(0).at();
        return rows.size() == 1 && at.isAfter(highWaterMark) && !at.isBefore(ReplayableHistory.lastBoundary(versions));
    }

    /** Given the member's current version, whether the others are needed too. */
    public boolean needsEveryVersion(List<Observation> rows, List<Version> versions) {
        return needsJournal(rows, versions) || reach(rows, versions) == Reach.EVERY_VERSION;
    }

    /** Whether the member's versions are not enough to decide its rows. */
    public boolean needsJournal(List<Observation> rows, List<Version> versions) {
        if (!isInOrder(rows, versions)) {
            return true;
        }
        if (rules.keepsChanges()
                && !rows.get(0).coverage().absent().isEmpty()
                && (current(versions) == null || rules.hasUntracked())) {
            // A column that the row lacks has the value that was last said, which the table may never have held.
            return true;
        }
        if (current(versions) == null) {
            // An empty interval may be a version that a correction took away, and so nothing to carry on from.
            return !versions.isEmpty() && versions.stream().anyMatch(Version::isEmpty);
        }
        // An unchanged row is noted as a repeat of the member's last observation. Only the journal knows what that was
        // where the table hides some values, and only the journal has a number for a member with no surrogate key.
        return (rules.hidesValues() || versions.get(0).id() == Version.NO_ID) && reach(rows, versions) == Reach.NOTHING;
    }

    /** The member's current version, if its one row is in order and agrees with that in all but the untracked columns. */
    public @Nullable Version repeated(List<Observation> rows, List<Version> versions) {
        Version current = current(versions);
        boolean repeats = current != null
                && isInOrder(rows, versions)
                && rules.agrees(rows.get(0), current.values(), scd -> scd != Scd.NONE);
        return repeats ? current : null;
    }

    public boolean agreesInUntracked(Observation row, Version version) {
        return rules.agrees(row, version.values(), scd -> scd == Scd.NONE);
    }

    /** For a row that needs no journal. */
    public Plan plan(Observation row, List<Version> versions) {
        if (versions.isEmpty() && !row.isGone()) {
            Edit insert = new Edit(null, Fold.first(rules, row));
            return new Plan(NEW, List.of(insert), List.of(row), List.of(), Plan.HiddenValues.NOWHERE);
        }
        Plan plan = Plan.inOrder(rules, versions, row);
        Plan.Sighted sighted = new Plan.Sighted(row.at(), null);
        return plan.verdicts().get(0).outcome() == Outcome.UNCHANGED
                        && !row.isGone()
                        && !row.needsEntry()
                        && maySight.test(sighted)
                ? unchanged(sighted)
                : plan;
    }

    /** Puts a member's rows among all that is remembered of it. {@code snapshot} is set for one whose rows carry their own times. */
    public Plan plan(
            List<Observation> rows,
            StoredMember member,
            Sightings sightings,
            Timeline.@Nullable SnapshotTime snapshot) {
        Timeline timeline = new Timeline(rules, member, sightings, maySight);
        return timeline.add(snapshot == null ? rows : timeline.redate(rows, snapshot));
    }

    /** For a row that is known to equal its member's current version. */
    public static Plan unchanged(Plan.Sighted sighted) {
        return new Plan(UNCHANGED, List.of(), List.of(), List.of(sighted), Plan.HiddenValues.NOWHERE);
    }

    private Reach reach(List<Observation> rows, List<Version> versions) {
        Version current = current(versions);
        return current == null ? Reach.EVERY_VERSION : Reach.of(rules, current, rows.get(0));
    }

    /** A placeholder is none. */
    private static @Nullable Version current(List<Version> versions) {
        for (Version version : versions) {
            if (version.period().current()) {
                return version.inferred() ? null : version;
            }
        }
        return null;
    }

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
}
