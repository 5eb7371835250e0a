package dev.dimload.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's rows for one member come to.
 *
 * @param verdicts one for each row, in their order
 * @param remembered the observations for the journal
 * @param sighted the rows that a {@link Sighting} is enough for
 * @param strays whether the last observation now holds Type 0 or rider values that the newest version lacks
 */
public record Plan(
        List<Verdict> verdicts, List<Edit> edits, List<Observation> remembered, List<Sighted> sighted, Strays strays) {

    /** The time and riders of a {@link Sighting}. */
    public record Sighted(@Nullable Instant at, @Nullable Values riders) {}

    public enum Strays {
        NOWHERE,
        IN_RIDERS,
        IN_FIXED;

        static Strays of(Rules rules, Observation last, List<Version> versions) {
            if (last.isGone() || versions.isEmpty() || !rules.hidesValues()) {
                return NOWHERE;
            }
            Values newest = versions.get(versions.size() - 1).values();
            if (!rules.agrees(last, newest, scd -> scd == Scd.TYPE_0)) {
                return IN_FIXED;
            }
            return rules.agrees(last, newest, scd -> scd == Scd.NONE) ? NOWHERE : IN_RIDERS;
        }
    }

    /** For a row that is newer than all that is known of its member, and so needs none of the journal. */
    public static Plan inOrder(Rules rules, List<Version> rows, Observation observation) {
        Fold fold = new Fold(rules, rows);
        Verdict verdict = fold.observe(observation);
        List<Version> versions = fold.versions();
        return new Plan(
                fillingPlaceholder(rows, List.of(verdict)),
                Diff.between(rules, rows, versions),
                List.of(observation),
                List.of(),
                Strays.of(rules, observation, versions));
    }

    /** Counts the first row of a member that had only a placeholder as {@code INFERRED}. */
    static List<Verdict> fillingPlaceholder(List<Version> rows, List<Verdict> verdicts) {
        if (rows.stream().noneMatch(Version::inferred)) {
            return verdicts;
        }
        List<Verdict> filled = new ArrayList<>(verdicts);
        IntStream.range(0, filled.size())
                .filter(row -> filled.get(row).outcome() == Outcome.NEW)
                .findFirst()
                .ifPresent(row -> filled.set(row, filled.get(row).as(Outcome.INFERRED)));
        return filled;
    }
}
