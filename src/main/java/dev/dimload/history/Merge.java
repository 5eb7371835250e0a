package dev.dimload.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What turns a member's stored rows into those that a replay has rebuilt. A version with the same start keeps its row.
 *
 * @param added rebuilt versions that no stored row is left for, in the order in which the replay made them
 * @param removed stored rows that stand for no rebuilt version
 */
public record Merge(List<Match> matches, List<Version> added, List<Version> removed) {
    /** {@code edit} is null where the two are alike. */
    public record Match(
            Version stored, Version rebuilt, @Nullable Edit edit) {}

    public static Merge of(Rules rules, List<Version> stored, List<Version> rebuilt) {
        Merge merge = new Merge(new ArrayList<>(), new ArrayList<>(rebuilt), new ArrayList<>(stored));
        merge.added.sort(Comparator.comparingLong(Version::id));
        merge.removed.sort(Comparator.comparingLong(Version::id));
        BiPredicate<Version, Version> sameStart = (row, version) ->
                !row.inferred() && row.period().start().equals(version.period().start());

        // From the best reason to keep a surrogate key to the weakest.
        merge.match(rules, sameStart.and((row, version) -> Diff.edit(rules, row, version) == null));
        merge.match(
                rules,
                sameStart.and((row, version) ->
                        row.isEmpty() == version.isEmpty() && rules.sameVersion(row.values(), version.values())));
        merge.match(rules, sameStart.and((row, version) -> row.period().equals(version.period())));
        merge.match(rules, sameStart.and((row, version) -> row.isEmpty() == version.isEmpty()));
        merge.match(rules, sameStart);
        merge.match(
                rules,
                (row, version) -> !row.inferred()
                        && row.period().overlaps(version.period())
                        && rules.sameVersion(row.values(), version.values()));
        merge.match(rules, (row, version) -> row.inferred() && !version.isEmpty());
        if (rebuilt.stream().allMatch(Version::isEmpty)) {
            // Facts may need it, and the replay made nothing that could take its place.
            merge.removed.removeIf(Version::inferred);
        }
        return merge;
    }

    public List<Edit> edits() {
        return matches.stream().map(Match::edit).filter(Objects::nonNull).toList();
    }

    public boolean changesAnything() {
        return !added.isEmpty() || !removed.isEmpty() || matches.stream().anyMatch(match -> match.edit() != null);
    }

    /** Whether a stored version has a start, an end, or a value in one of these columns, that no rebuilt version has. */
    public boolean losesAnything(List<Field> fields) {
        List<Version> rebuilt = Stream.concat(matches.stream().map(Match::rebuilt), added.stream())
                .toList();
        return Stream.concat(matches.stream().map(Match::stored), removed.stream())
                .filter(row -> !row.inferred() && !row.isEmpty())
                .anyMatch(row -> !isFoundIn(rebuilt, row, fields));
    }

    private static boolean isFoundIn(List<Version> versions, Version row, List<Field> fields) {
        Period period = row.period();
        return versions.stream().anyMatch(version -> version.period().start().equals(period.start()))
                && versions.stream().anyMatch(version -> version.period().end().equals(period.end()))
                && fields.stream()
                        .allMatch(field ->
                                versions.stream().anyMatch(version -> field.same(row.values(), version.values())));
    }

    /** Unlike a load, this also takes over the key's spelling, since the ledger's digests are now those of the rebuilt rows. */
    private static @Nullable Edit edit(Rules rules, Version row, Version version) {
        Edit edit = Diff.edit(rules, row, version);
        List<Field> key = rules.key().fields();
        if (key.stream().allMatch(field -> field.same(row.values(), version.values()))) {
            return edit;
        }
        Version after = edit == null ? row : edit.after();
        @Nullable String[] slots = after.values().copy(rules.width());
        key.forEach(field -> slots[field.slot()] = version.values().get(field.slot()));
        return new Edit(row, after.with(new Values(slots)));
    }

    private void match(Rules rules, BiPredicate<Version, Version> fits) {
        added.removeIf(version -> {
            for (Iterator<Version> rows = removed.iterator(); rows.hasNext(); ) {
                Version row = rows.next();
                if (fits.test(row, version)) {
                    rows.remove();
                    return matches.add(new Match(row, version, edit(rules, row, version)));
                }
            }
            return false;
        });
    }
}
