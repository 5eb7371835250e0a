package dev.dimload.dimension.load;

import dev.dimload.history.Edit;
import dev.dimload.history.Fold;
import dev.dimload.history.Observation;
import dev.dimload.history.Outcome;
import dev.dimload.history.Plan;
import dev.dimload.history.Rules;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Timeline;
import dev.dimload.history.Verdict;
import dev.dimload.history.Version;
import dev.dimload.load.ParallelMap;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Applies the rules of history to each member of a chunk, and sorts the members by branch. */
final class Classifier {
    private static final List<Verdict> UNCHANGED = List.of(Verdict.of(Outcome.UNCHANGED));
    private static final List<Verdict> NEW = List.of(Verdict.of(Outcome.NEW));

    private final Pass pass;
    private final Rules rules;

    Classifier(Pass pass) {
        this.pass = pass;
        this.rules = pass.dimension().rules();
    }

    List<Group> classify(Chunk chunk, Matches matches) {
        Map<Branch, Group> groups = new EnumMap<>(Branch.class);
        Function<Branch, Group> create = branch -> new Group(branch, chunk.memoryPerMember(), false);
        List<Change> changes = ParallelMap.map(
                chunk.members().size(), i -> decide(chunk.members().get(i), matches.get(i)));
        for (int i = 0; i < changes.size(); i++) {
            Match match = matches.get(i);
            Change change = changes.get(i);
            boolean late = match instanceof Match.Recalled recalled
                    && recalled.late()
                    && !change.plan().remembered().isEmpty();
            groups.computeIfAbsent(
                            late
                                    ? Branch.LATE
                                    : Branch.of(change.plan().verdicts().get(0)),
                            create)
                    .changes()
                    .add(change);
        }
        if (!chunk.leftOut().isEmpty()) {
            groups.computeIfAbsent(Branch.REJECTED, create).leftOut().addAll(chunk.leftOut());
        }
        return List.copyOf(groups.values());
    }

    private Change decide(MemberRows incoming, Match match) {
        if (match instanceof Match.Same same) {
            return new Change(incoming, List.of(), sighting(same.sighted()), same.id());
        }
        if (match instanceof Match.Recalled recalled) {
            return onTimeline(incoming, recalled);
        }
        return inOrder(incoming, ((Match.Stored) match).rows());
    }

    private Change inOrder(MemberRows incoming, List<Version> rows) {
        Observation row = incoming.first();
        if (rows.isEmpty() && !row.isGone()) {
            List<Edit> insert = List.of(new Edit(null, Fold.first(rules, row)));
            return new Change(
                    incoming,
                    rows,
                    new Plan(NEW, insert, List.of(row), List.of(), Plan.HiddenValues.NOWHERE),
                    Version.NO_ID);
        }
        Plan plan = Plan.inOrder(rules, rows, row);
        if (plan.verdicts().get(0).outcome() == Outcome.UNCHANGED
                && !row.isGone()
                && pass.seen().admits(pass.seen().plain(row))) {
            return new Change(
                    incoming,
                    rows,
                    sighting(pass.seen().plain(row)),
                    rows.get(0).id());
        }
        return new Change(incoming, rows, plan, Version.NO_ID);
    }

    private Change onTimeline(MemberRows incoming, Match.Recalled recalled) {
        StoredMember member = recalled.member();
        Timeline timeline = new Timeline(rules, member, recalled.sightings(), pass.seen()::admits);
        List<Observation> rows = incoming.rows().stream().map(Row::observation).toList();
        if (pass.timing().snapshot() && pass.timing().rowsCarryTimes()) {
            rows = timeline.redate(
                    rows,
                    pass.timing().fileTime(),
                    pass.dimension().feed().snapshot().patterns().contains("*"));
        }
        return new Change(
                incoming,
                member.rows(),
                timeline.add(rows),
                member.numbers().isEmpty() ? Version.NO_ID : Collections.min(member.numbers()));
    }

    private static Plan sighting(Plan.Sighted sighted) {
        return new Plan(UNCHANGED, List.of(), List.of(), List.of(sighted), Plan.HiddenValues.NOWHERE);
    }
}
