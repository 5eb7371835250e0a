package dev.dimload.action.erase;

import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.CellText;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.TableColumn;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The values that are being erased, and the ways in which their members' keys are spelled, for finding both in sentences and reports. */
final class ErasedText {
    static final String MARK = "[erased]";

    private static final String CAUSE_WITHHELD =
            "the cause is not kept, since it may quote an erased member's value; see the log, or try it with load --dry-run";

    /** A shorter value is replaced only where a message quotes it, since it may be part of any word or number. */
    private static final int SHORTEST_UNQUOTED = 4;

    /** From the first quote to the last, since a value may have quotes of its own; and the row in a server's message. */
    private static final Pattern QUOTED = Pattern.compile("\".*\"|(?<=row contains |\\)=)\\(.*\\)");

    private final SortedSet<String> values =
            new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
    private final Map<Values, Set<String>> foldedValuesByMember = new HashMap<>();
    private final Map<String, ErasedMembers.Erased> keys = new HashMap<>();
    private final DimensionTable dimension;

    private final ErasedMembers members;

    ErasedText(DimensionTable dimension, ErasedMembers members) {
        this.dimension = dimension;
        this.members = members;
        members.inForce().forEach(member -> addKey(dimension.rules().key().show(member.key()), member));
    }

    void addValue(ErasedMembers.Erased member, @Nullable String value) {
        if (value != null && !CellText.isBlank(value) && !value.equals(MARK)) {
            values.add(value);
            values.add(CellText.trim(value));
            foldedValuesByMember
                    .computeIfAbsent(member.key(), key -> new HashSet<>())
                    .add(Key.lower(CellText.trim(value)));
        }
    }

    void addKey(String spelling, ErasedMembers.Erased member) {
        keys.put(folded(spelling), member);
    }

    /** The values, and each part of the members' keys. */
    Set<String> valuesAndKeys() {
        return Stream.concat(values.stream(), keys.keySet().stream().flatMap(key -> Stream.of(key.split(", "))))
                .collect(toSet());
    }

    /** Whether a cell is one of the member's values, or has one among its words. */
    boolean isIn(String cell, ErasedMembers.Erased member) {
        String text = Key.lower(CellText.trim(cell));
        return foldedValuesByMember.getOrDefault(member.key(), Set.of()).stream()
                .anyMatch(
                        value -> value.equals(text) || (value.length() >= SHORTEST_UNQUOTED && hasWords(text, value)));
    }

    private static boolean hasWords(String text, String words) {
        return text.contains(words)
                && Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(words) + "(?![\\p{L}\\p{N}])")
                        .matcher(text)
                        .find();
    }

    boolean isKey(String spelling) {
        return memberOf(spelling) != null;
    }

    /** Whether what a sample or a report says of this key and column is erased. A column that the feed no longer has is. */
    boolean covers(String key, String column) {
        ErasedMembers.Erased member = memberOf(key);
        String name = StringUtils.substringBefore(column, " (");
        return member != null
                && dimension.rules().fields().stream()
                        .noneMatch(field -> field.name().equalsIgnoreCase(name)
                                && !member.blanking().blanks().containsKey(field.slot()));
    }

    String scrub(String sentence) {
        String scrubbed = sentence;
        for (String value : values) {
            scrubbed = scrubbed.replace(MessageText.value(value), MARK);
            if (value.length() >= SHORTEST_UNQUOTED) {
                scrubbed = scrubbed.replace(value, MARK).replace(MessageText.line(value), MARK);
            } else {
                // A lookup's key of several parts is quoted as one list.
                String part = Pattern.quote(MessageText.line(value));
                scrubbed = scrubbed.replaceAll("(?<=\")" + part + "(?=, )|(?<=, )" + part + "(?=\"|, )", MARK);
            }
        }
        // A value that was rounded is followed by what became of it.
        return scrubbed.replaceAll("(?<=" + Pattern.quote(MARK) + ") to -?[\\d.]+", "");
    }

    /** Unless its input {@code wasSearched}, a load's sentences may quote values that are not known. */
    LoadRecord scrub(LoadRecord load, boolean wasSearched) {
        String error = load.error();
        return load.withSentences(
                error == null ? null : scrubError(error, wasSearched),
                load.notes().stream()
                        .map(note -> wasSearched ? scrub(note) : scrubAllQuoted(note))
                        .toList());
    }

    /** A server's error can hold a value in any form, so only the file's name is sure to be free of one. It has one line. */
    String scrubError(String error, boolean wasSearched) {
        return wasSearched ? scrub(error) : error.replaceFirst("(?<=: ).*", CAUSE_WITHHELD);
    }

    private String scrubAllQuoted(String sentence) {
        return scrub(QUOTED.matcher(sentence).replaceAll(MARK));
    }

    /** For a rejected row of a report whose input was not searched. One that is misshapen or has no readable key may be anyone's. */
    List<String> scrubUnsearchedReject(List<String> row) {
        String column = StringUtils.substringBefore(row.get(2), " (");
        boolean isAnyones =
                column.isEmpty() || TableColumn.names(dimension.key().columns()).contains(column);
        return isAnyones && !row.get(0).isEmpty()
                ? List.of(row.get(0), isKey(row.get(1)) ? row.get(1) : MARK, row.get(2), "", scrubAllQuoted(row.get(4)))
                : scrubReportRow(row);
    }

    /** A report's line, key, column, value and reason. */
    List<String> scrubReportRow(List<String> row) {
        // A key that a spreadsheet would take for a formula was written with an apostrophe before it.
        String key = isKey(row.get(1)) ? row.get(1) : row.get(1).replaceFirst("^'", "");
        if (row.get(2).isEmpty()) {
            return List.of(row.get(0), row.get(1), "", row.get(3), scrub(row.get(4)));
        }
        // Since the report was written, its column's name may have gone to another column.
        ErasedMembers.Erased member = memberOf(key);
        boolean quotesValue = member != null
                && (isIn(row.get(3), member) || !scrub(row.get(4)).equals(row.get(4)));
        return quotesValue || covers(key, row.get(2)) ? List.of(row.get(0), row.get(1), row.get(2), "", MARK) : row;
    }

    ErasedMembers.@Nullable Erased memberOf(String spelling) {
        ErasedMembers.Erased member = keys.getOrDefault(folded(spelling), members.findShown(spelling));
        return member != null && member.isInForce() ? member : null;
    }

    private String folded(String key) {
        return dimension.rules().key().ignoresCase().contains(true) ? Key.lower(key) : key;
    }
}
