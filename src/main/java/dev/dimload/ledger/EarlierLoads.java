package dev.dimload.ledger;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Arrival;
import dev.dimload.history.Coverage;
import dev.dimload.history.Field;
import dev.dimload.history.Key;
import dev.dimload.history.Rules;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Earlier loads of a feed, each with a way to read what it stored in the slots of today's feed. */
public final class EarlierLoads {
    private final Session session;
    private final Rules rules;
    private final List<String> slotNames;
    private final Map<Long, Layout> layouts = new HashMap<>();
    private final Map<Long, List<Key>> keysByEpoch = new HashMap<>();

    /**
     * One load's slots in today's terms.
     *
     * @param slots today's slot for each of that load's, or -1 for a column that has left the feed
     * @param fields under the names that they had then, which their digests go by
     * @param unknown today's observed slots that the load had no column for
     */
    record Layout(Arrival arrival, List<Integer> slots, List<Field> fields, Set<Integer> unknown, Coverage coverage) {}

    public EarlierLoads(Session session, Rules rules, List<String> slotNames) {
        this.session = session;
        this.rules = rules;
        this.slotNames = slotNames;
    }

    Rules rules() {
        return rules;
    }

    List<String> slotNames() {
        return slotNames;
    }

    /** Reads these loads in one query, ahead of the calls that need them. */
    void fetch(LongStream loads) {
        long[] missing =
                loads.distinct().filter(load -> !layouts.containsKey(load)).toArray();
        if (missing.length > 0) {
            String sql =
                    "select s.*, l.arrived_at from dimload.state s join dimload.load l on l.id = s.load_id where s.load_id = any (?)";
            session.list(sql, this::read, missing)
                    .forEach(layout -> layouts.put(layout.arrival().load(), layout));
        }
    }

    /** The columns that a load wrote, for {@link UndoRecord#digest}. */
    public List<Field> fieldsOf(long load) {
        return of(load).fields();
    }

    /** Whether today's slots have all of that load's columns, so that its digests can be checked. */
    public boolean canVerify(long load) {
        return !of(load).slots().contains(-1);
    }

    /** Each form of the key under which loads before the epoch filed their entries. */
    List<Key> keysBefore(String feed, long epoch) {
        return keysByEpoch.computeIfAbsent(epoch, any -> readKeysBefore(feed, epoch));
    }

    private List<Key> readKeysBefore(String feed, long epoch) {
        return session.list(
                "select distinct key, rules[1] from dimload.state where feed = ? and load_id < ?",
                row -> {
                    List<Field> fields = Results.texts(row, "key").stream()
                            .map(name -> rules.fields().get(slotNames.indexOf(name)))
                            .toList();
                    return new Key(fields, FeedState.Shape.ignoredCases(row.getString(2), fields.size()));
                },
                feed,
                epoch);
    }

    Layout of(long load) {
        if (!layouts.containsKey(load)) {
            fetch(LongStream.of(load));
        }
        return requireNonNull(layouts.get(load));
    }

    private Layout read(ResultSet row) throws SQLException {
        FeedState.Shape shape = FeedStates.shape(row);
        List<Integer> slots = shape.columns().stream().map(slotNames::indexOf).toList();
        Set<Integer> unknown = IntStream.range(0, rules.observedWidth())
                .boxed()
                .filter(slot -> !slots.contains(slot))
                .collect(Collectors.toSet());
        List<String> writtenAs =
                row.getArray("written_as") == null ? shape.columns() : Results.texts(row, "written_as");
        Set<Integer> absent = slotsOf(shape.absent());
        absent.addAll(unknown);
        Arrival arrival = new Arrival(row.getLong("load_id"), Results.requiredInstant(row, "arrived_at"));
        Stream<Field> fields = rules.fields().stream()
                .filter(field -> slots.contains(field.slot()))
                .map(field -> new Field(field.slot(), writtenAs.get(slots.indexOf(field.slot())), field.type()));
        return new Layout(arrival, slots, fields.toList(), unknown, new Coverage(absent, slotsOf(shape.fills())));
    }

    private Set<Integer> slotsOf(List<String> names) {
        return names.stream()
                .map(slotNames::indexOf)
                .filter(slot -> slot >= 0)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
