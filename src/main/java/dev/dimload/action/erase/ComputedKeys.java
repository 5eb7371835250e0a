package dev.dimload.action.erase;

import dev.dimload.action.erase.TransformTrials.MemberRow;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.history.Key;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Lineage;
import dev.dimload.source.query.Lineage.Making;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;

/**
 * Finds the erased members' rows in a file whose key a transform computes. Most transforms only trim it, pad it, change its
 * case or join its parts, so it is found by its outline: its words, in lower case and less leading zeros.
 */
final class ComputedKeys {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern LEADING_ZEROS = Pattern.compile("(?<![^ ])0+(?=[^ ])");

    /** So many rows are tried, since a filter may leave out other rows of the same key. */
    private static final int MOST_TRIALS = 20;

    private final TransformTrials trials;
    private final Rows file;
    private final List<Lineage> parts;
    private final Making making;
    private final List<Function<List<String>, String>> spellings = new ArrayList<>();
    private final Map<List<String>, Erased> byOutline = new HashMap<>();

    ComputedKeys(TransformTrials trials, Rows file, List<Lineage> parts, ErasedMembers members) {
        this.trials = trials;
        this.file = file;
        this.parts = parts;
        this.making = Collections.max(parts.stream().map(Lineage::making).toList());
        members.inForce().forEach(member -> byOutline.put(outline(keyOf(member)), member));
        int mostCells =
                parts.stream().mapToInt(part -> part.values().size()).max().orElseThrow();
        if (making.compareTo(Making.COMPUTED) < 0) {
            // Of several cells, a coalesce or a union takes one.
            IntStream.range(0, mostCells)
                    .forEach(nth ->
                            spellings.add(cells -> cells.isEmpty() ? "" : cells.get(Math.min(nth, cells.size() - 1))));
        } else {
            spellings.add(cells -> String.join(" ", cells));
            spellings.add(cells -> String.join(" ", new LinkedHashSet<>(cells)));
            spellings.add(cells -> BETWEEN_WORDS.matcher(String.join("", cells)).replaceAll(""));
        }
    }

    /** Another member's key may have the same outline, which the transform tells unless it leaves the row out. */
    Optional<Erased> memberOf(SourceRow row) {
        List<List<String>> keys = keysOf(row);
        return keys.stream()
                .flatMap(key -> Stream.ofNullable(byOutline.get(outline(key))))
                .findFirst()
                .flatMap(alike -> keys.equals(List.of(keyOf(alike)))
                        ? Optional.of(alike)
                        : trial(row)
                                .map(made -> made.memberRows().stream()
                                        .map(MemberRow::member)
                                        .findFirst())
                                .orElse(Optional.of(alike)));
    }

    /** Whether the transform keeps a key's outline, to judge by the first that it gave, if any. It reads the file. */
    boolean keepsOutlines(List<String> firstKey) {
        if (firstKey.isEmpty() || making == Making.LOOKED_UP) {
            return making.compareTo(Making.COMPUTED) < 0;
        }
        List<String> wanted = outline(firstKey);
        return Streams.of(file)
                .filter(row -> keysOf(row).stream().anyMatch(key -> outline(key).equals(wanted)))
                .limit(MOST_TRIALS)
                .anyMatch(row -> trial(row)
                        .filter(made -> outline(made.firstKey()).equals(wanted))
                        .isPresent());
    }

    /** Nothing where the transform fails on the row, or leaves it out. */
    private Optional<TransformTrials.Result> trial(SourceRow row) {
        return trials.run(file, List.of(row)).filter(made -> !made.firstKey().isEmpty());
    }

    /** The keys that the transform may make of the row's cells. */
    private List<List<String>> keysOf(SourceRow row) {
        List<List<String>> cells = parts.stream()
                .map(part -> part.values().stream()
                        .map(position -> Objects.toString(row.cells()[position], ""))
                        .filter(cell -> !cell.isEmpty())
                        .toList())
                .toList();
        return spellings.stream()
                .map(spelling -> cells.stream().map(spelling).toList())
                .distinct()
                .toList();
    }

    private List<String> keyOf(Erased member) {
        return IntStream.range(0, parts.size())
                .mapToObj(part -> Objects.toString(member.key().get(part), ""))
                .toList();
    }

    private static List<String> outline(List<String> key) {
        return key.stream()
                .map(part ->
                        BETWEEN_WORDS.matcher(Key.lower(part)).replaceAll(" ").strip())
                .map(words -> LEADING_ZEROS.matcher(words).replaceAll(""))
                .toList();
    }
}
