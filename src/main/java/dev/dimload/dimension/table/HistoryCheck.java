package dev.dimload.dimension.table;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks through a whole table for history that cannot be right. */
public final class HistoryCheck {
    private static final int SHOWN = 20;

    private final Session session;
    private final DimensionTable dimension;
    private final VersionColumns system;
    private final String key;

    public HistoryCheck(Session session, DimensionTable dimension) {
        this.session = session;
        this.dimension = dimension;
        this.system = dimension.system();
        this.key = "concat_ws(', ', " + Sql.list(dimension.key().columns(), TableColumn::text) + ")";
    }

    public List<String> all() {
        return Stream.of(obstacles(), mismatches(), overlaps(), laggingSequence())
                .flatMap(List::stream)
                .toList();
    }

    /** Refuses a table that a load would make worse. Each of the two kinds of fault costs a scan. */
    public void refuseObstacles(boolean inRows, boolean inHabits) {
        Stream.concat(inRows ? obstacles().stream() : Stream.empty(), inHabits ? mismatches().stream() : Stream.empty())
                .findFirst()
                .ifPresent(obstacle -> {
                    throw new Refusal(obstacle + " (dimload check lists all such rows)");
                });
    }

    /** The rows that no load can build on. */
    private List<String> obstacles() {
        List<String> found = new ArrayList<>();
        found.addAll(find(
                "select %s, %s".formatted(key, system.flagText()),
                system.hasStrangeFlag(),
                "",
                flag -> "its current flag is " + MessageText.value(flag)
                        + ", which is neither of system.current_values"));
        found.addAll(find(
                "select min(%s), null".formatted(key),
                system.isCurrent(),
                "group by " + dimension.key().comparable() + " having count(*) > 1",
                none -> doubled(dimension)));
        found.addAll(
                find("select %s, %s".formatted(key, system.endText()), system.hasWrongEnd(), "", system::wrongEnd));
        return found;
    }

    /** Where the table spells its ends or its keys in another way than the feed does. */
    private List<String> mismatches() {
        Optional<String> key = dimension
                .key()
                .unmatchable(session)
                .map(
                        stored -> about(
                                dimension,
                                stored,
                                "no row of a file can match it, as it has spaces at an end or an unusual form of a letter; trim or normalize it in the table"));
        return Stream.concat(
                        system
                                .endHabit(dimension.key())
                                .flatMap(habit -> habit.misfit(
                                        session, dimension.feed().system().inclusiveEnd()))
                                .stream(),
                        key.stream())
                .toList();
    }

    static String doubled(DimensionTable dimension) {
        return dimension.system().keepsHistory()
                ? "it has two current rows or more; leave only one of them current"
                : "it has two rows or more, and so two current rows; remove all but one, or name the history columns under system";
    }

    public static String about(DimensionTable dimension, String key, String problem) {
        return dimension.table().name() + ", key " + MessageText.value(key) + ": " + problem;
    }

    private List<String> overlaps() {
        if (!dimension.rules().validity().isKept()) {
            return List.of();
        }
        String sql = """
                select key, starts::text, starts > ends from (
                    select %1$s as key, %2$s as starts, %3$s as ends,
                           max(%3$s) over (partition by %4$s order by %2$s, %3$s rows between unbounded preceding and 1 preceding) as reached
                    from %5$s t where %6$s and not %7$s) v
                where starts < reached or starts > ends limit %8$d""".formatted(
                        key,
                        system.start(),
                        system.end(),
                        dimension.key().comparable(),
                        dimension.table().sql(),
                        dimension.isMember(),
                        system.isEmpty(),
                        SHOWN);
        return session.list(
                sql,
                row -> about(
                        dimension,
                        row.getString(1),
                        "the version from " + row.getString(2)
                                + (row.getBoolean(3) ? " ends before it starts" : " overlaps the one before it")));
    }

    private List<String> laggingSequence() {
        Optional<TableColumn> surrogate = system.surrogate().filter(column -> column.sequence() != null);
        if (surrogate.isEmpty()) {
            return List.of();
        }
        String sequence = requireNonNull(surrogate.get().sequence());
        long next = session.number("select last_value + is_called::int from " + sequence);
        long highest = session.number("select coalesce(max(%s), 0) from %s t"
                .formatted(system.id(), dimension.table().sql()));
        return next > highest
                ? List.of()
                : List.of(
                        "%s: the sequence %s lags behind the table (next %d, highest key %d); the next load moves it on, or run: select setval(%s, %d)"
                                .formatted(
                                        dimension.table().name(),
                                        sequence,
                                        next,
                                        highest,
                                        "'" + sequence.replace("'", "''") + "'",
                                        highest));
    }

    private List<String> find(
            String select, String condition, String grouping, Function<@Nullable String, String> problem) {
        String sql = "%s from %s t where %s and %s %s limit %d"
                .formatted(select, dimension.table().sql(), dimension.isMember(), condition, grouping, SHOWN);
        return session.list(sql, row -> about(dimension, row.getString(1), problem.apply(row.getString(2))));
    }
}
