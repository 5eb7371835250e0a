package dev.dimload.action;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Field;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.MessageText;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One member's versions for people to read, the oldest first.
 *
 * @param columns the names of each version's values
 */
public record MemberHistory(List<String> columns, List<Item> versions) {

    /**
     * One version.
     *
     * @param changed the columns in which it differs from the version before
     * @param madeBy the load whose row started it; null for one that dimload found, and for a placeholder
     * @param endedBy the load that deleted the member at its end
     */
    public record Item(
            Version version,
            List<@Nullable String> values,
            Set<String> changed,
            @Nullable LoadRecord madeBy,
            @Nullable LoadRecord endedBy) {

        public boolean isValidAt(Instant time) {
            return !time.isBefore(version.period().start())
                    && time.isBefore(version.period().end());
        }
    }

    /** The key's parts are read as a file's cells are. No versions where the table or the member is missing. */
    public static MemberHistory of(Session session, DimensionFeed feed, List<String> key) {
        if (key.size() != feed.key().size()) {
            throw new WrongSetup("the key of " + feed.name() + " has "
                    + feed.key().size() + " part(s): " + String.join(", ", feed.key()));
        }
        return TrackedDimension.follow(session, feed)
                .table()
                .map(dimension -> read(session, dimension, typed(dimension, key)))
                .orElse(new MemberHistory(List.of(), List.of()));
    }

    private static MemberHistory read(Session session, DimensionTable dimension, Values key) {
        new ServerValues(session, dimension.key().columns()).complete(List.<@Nullable String[]>of(key.array()));
        List<List<Version>> rows = new VersionStore(session, dimension, note -> {}).of(List.of(key));
        StoredMember member = new DimensionJournal(session, dimension)
                .recall(List.of(key), rows, 0)
                .get(0);
        List<Field> fields = dimension.rules().fields().stream()
                .sorted(Comparator.comparing(field ->
                        dimension.table().columns().indexOf(dimension.slots().get(field.slot()))))
                .toList();
        VersionProvenance authors = new VersionProvenance(new Ledger(session), dimension, member);
        List<Item> versions = new ArrayList<>();
        Version before = null;
        for (Version row : member.rows().stream().sorted(Version.IN_TIME).toList()) {
            Values earlier = before == null ? row.values() : before.values();
            versions.add(new Item(
                    row,
                    fields.stream()
                            .<@Nullable String>map(field -> row.values().get(field.slot()))
                            .toList(),
                    fields.stream()
                            .filter(field -> !field.same(earlier, row.values()))
                            .map(Field::name)
                            .collect(Collectors.toSet()),
                    authors.ofStart(row).orElse(null),
                    authors.ofDeletion(row).orElse(null)));
            before = row.period().isEmpty() ? before : row;
        }
        return new MemberHistory(fields.stream().map(Field::name).toList(), versions);
    }

    private static Values typed(DimensionTable dimension, List<String> key) {
        Notation notation = Notation.plain(dimension.feed().intake().zone());
        @Nullable String[] parts = new String[key.size()];
        for (Field field : dimension.rules().key().fields()) {
            try {
                String cleaned = notation.clean(key.get(field.slot()));
                parts[field.slot()] = cleaned == null ? null : field.type().read(cleaned, notation);
            } catch (BadValue bad) {
                throw new WrongSetup(
                        field.name() + " " + MessageText.value(key.get(field.slot())) + " " + bad.getMessage());
            }
        }
        return new Values(parts);
    }
}
