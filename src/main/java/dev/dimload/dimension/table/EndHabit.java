package dev.dimload.dimension.table;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.SystemColumns.InclusiveEnd;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a table's rows whether its versions end where the next one starts, or a step before.
 *
 * @param key SQL for a member's key, over the table as {@code t}
 */
public record EndHabit(Table table, String key, TableColumn start, TableColumn end, ZoneId zone) {
    /** The step that most neighbouring versions have between them; nothing where the table has no such pair. */
    public Optional<InclusiveEnd> commonest(Session session) {
        return commonest(pairs(session));
    }

    /** Why a feed's {@code inclusive_end}, or the lack of one, does not fit the table. */
    Optional<String> misfit(Session session, @Nullable InclusiveEnd stated) {
        if (stated == InclusiveEnd.NONE || (stated == null && table.owned())) {
            return Optional.empty();
        }
        InclusiveEnd expected = Objects.requireNonNullElse(stated, InclusiveEnd.NONE);
        Map<InclusiveEnd, Long> pairs = pairs(session);
        // A longer gap may be a member's absence, but a shorter one would be read as an overlap.
        return pairs.keySet().stream()
                .filter(habit -> habit.step().compareTo(expected.step()) < 0)
                .findFirst()
                .or(() -> commonest(pairs).filter(habit -> habit != expected))
                .map(habit -> "%s has versions that end %s the next one starts; %s"
                        .formatted(
                                table.name(),
                                habit == InclusiveEnd.NONE ? "where" : "a " + habit.label() + " before",
                                stated == null
                                        ? "set system.inclusive_end: " + habit.label()
                                                + ", or none if those members were really gone for that long"
                                        : "mend those rows, or system.inclusive_end, which is " + stated.label()));
    }

    /** In a tie it counts that a member may well be away for just one day, but hardly for just one second. */
    private static Optional<InclusiveEnd> commonest(Map<InclusiveEnd, Long> pairs) {
        return pairs.keySet().stream()
                .max(Comparator.<InclusiveEnd, Long>comparing(habit -> pairs.getOrDefault(habit, 0L))
                        .thenComparing(habit -> habit != InclusiveEnd.DAY)
                        .thenComparing(habit -> habit != InclusiveEnd.NONE));
    }

    /** A row that ends before it starts is an empty interval, and is no version's neighbour. */
    private Map<InclusiveEnd, Long> pairs(Session session) {
        String habits = Arrays.stream(InclusiveEnd.values())
                .map(habit -> " when %s then '%s'"
                        .formatted(new TimeColumn(end, zone, habit.step()).instantSql(), habit.name()))
                .collect(joining());
        String sql = """
                select habit, count(*) from (
                    select case lead(%1$s) over (partition by %3$s order by %1$s, %2$s)%4$s end as habit
                    from %5$s t where (%1$s > %2$s) is not true) versions
                where habit is not null group by 1""".formatted(
                        new TimeColumn(start, zone).instantSql(),
                        new TimeColumn(end, zone).instantSql(),
                        key,
                        habits,
                        table.sql());
        Map<InclusiveEnd, Long> pairs = new EnumMap<>(InclusiveEnd.class);
        session.map(sql, row -> row.getLong(2))
                .forEach((habit, count) -> pairs.put(InclusiveEnd.valueOf(habit), count));
        return pairs;
    }
}
