package dev.dimload.action.erase;

import static java.util.stream.Collectors.joining;

import dev.dimload.action.erase.TransformTrials.MemberRow;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.history.Key;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Lineage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.stream.Streams;

/**
 * Finds the erased members' rows in a file whose key a transform computes. Most transforms only trim it, pad it, change its
 * case or join its parts, so it is found by its outline: its letters and digits, less leading zeros.
 */
final class ComputedKeys {
    private static final Pattern NOT_OF_OUTLINE =
            Pattern.compile("[^\\p{L}\\p{N}]+|(?<![\\p{L}\\p{N}])0+(?=[\\p{L}\\p{N}])");

    /** So many rows are tried, since a filter may leave out other rows of the same key. */
    private static final int MOST_TRIALS = 20;

    private final TransformTrials trials;
    private final Rows file;
    private final List<Lineage> parts;
    private final Map<List<String>, Erased> byOutline = new HashMap<>();

    ComputedKeys(TransformTrials trials, Rows file, List<Lineage> parts, ErasedMembers members) {
        this.trials = trials;
        this.file = file;
        this.parts = parts;
        members.inForce().forEach(member -> byOutline.put(outline(keyOf(member)), member));
    }

    /** Another member's key may have the same outline, which the transform tells unless it leaves the row out. */
    Optional<Erased> memberOf(SourceRow row) {
        Erased alike = byOutline.get(outline(keyOf(row)));
        if (alike == null || keyOf(row).equals(keyOf(alike))) {
            return Optional.ofNullable(alike);
        }
        return trial(row)
                .map(made -> made.memberRows().stream().map(MemberRow::member).findFirst())
                .orElse(Optional.of(alike));
    }

    /** Whether the transform keeps a key's outline, to judge by the first that it gave, if any. It reads the file. */
    boolean keepsOutlines(List<String> firstKey) {
        if (firstKey.isEmpty()) {
            return parts.stream().noneMatch(part -> part.making() == Lineage.Making.COMPUTED);
        }
        List<String> wanted = outline(firstKey);
        return Streams.of(file)
                .filter(row -> outline(keyOf(row)).equals(wanted))
                .limit(MOST_TRIALS)
                .anyMatch(row -> trial(row)
                        .filter(made -> outline(made.firstKey()).equals(wanted))
                        .isPresent());
    }

    /** Nothing where the transform fails on the row, or leaves it out. */
    private Optional<TransformTrials.Result> trial(SourceRow row) {
        return trials.run(file, List.of(row)).filter(made -> !made.firstKey().isEmpty());
    }

    private List<String> keyOf(SourceRow row) {
        return parts.stream()
                .map(part -> part.values().stream()
                        .map(position -> Objects.toString(row.cells()[position], ""))
                        .collect(joining(" ")))
                .toList();
    }

    private List<String> keyOf(Erased member) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> Objects.toString(member.key().get(part), ""))
                .toList();
    }

    private static List<String> outline(List<String> key) {
        return key.stream()
                .map(part -> Key.lower(NOT_OF_OUTLINE.matcher(part).replaceAll("")))
                .toList();
    }
}
