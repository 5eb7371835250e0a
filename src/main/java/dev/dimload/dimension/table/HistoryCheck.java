package dev.dimload.dimension.table;

import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks through a whole table for history that cannot be right. */
public record HistoryCheck(Session session, DimensionTable dimension) {
    private static final int SHOWN = 20;
    private static final String ROWS = "select concat_ws(', ', {keyTexts}), {} from {table} t where {isMember} and {}";

    public List<String> all() {
        return Stream.of(obstacles(), mismatches(), overlaps(), laggingSequence())
                .flatMap(List::stream)
                .toList();
    }

    /** Refuses a table that a load would make worse. Each of the two kinds of fault costs a scan. */
    public void refuseObstacles(boolean inRows, boolean inHabits) {
        List<String> found = new ArrayList<>(inRows ? obstacles() : List.of());
        found.addAll(inHabits ? mismatches() : List.of());
        if (!found.isEmpty()) {
            throw new Refusal(found.get(0) + " (dimload check lists all such rows)");
        }
    }

    static String doubled(DimensionTable dimension) {
        return dimension.system().keepsHistory()
                ? "it has two current rows or more; leave only one of them current"
                : "it has two rows or more, and so two current rows; remove all but one, or name the history columns under system";
    }

    /** Some of the open versions that do not end at today's {@code open_end}. */
    public List<String> wrongEnds() {
        VersionColumns system = dimension.system();
        return find(
                dimension.sql(ROWS, system.endText(), system.hasWrongEnd()), row -> system.wrongEnd(row.getString(2)));
    }

    /** The rows that no load can build on. */
    private List<String> obstacles() {
        VersionColumns system = dimension.system();
        String doubled =
                "select min(concat_ws(', ', {keyTexts})), null from {table} t where {isMember} and {isCurrent} group by {key} having count(*) > 1";
        List<String> found = new ArrayList<>(find(
                dimension.sql(ROWS, system.flagText(), system.hasStrangeFlag()),
                row -> "its current flag is " + MessageText.value(row.getString(2))
                        + ", which is neither of system.current_values"));
        found.addAll(find(dimension.sql(doubled), row -> doubled(dimension)));
        found.addAll(wrongEnds());
        return found;
    }

    /** Where the table spells its ends or its keys in another way than the feed does. */
    private List<String> mismatches() {
        String unmatchable =
                "no row of a file can match it, as it has spaces at an end or an unusual form of a letter; trim or normalize it in the table";
        Optional<String> key = dimension.key().unmatchable(session).map(stored -> dimension.about(stored, unmatchable));
        Optional<EndHabit> habit = dimension.system().endHabit(dimension.key());
        Optional<String> ends = habit.flatMap(
                own -> own.misfit(session, dimension.feed().system().inclusiveEnd()));
        return Stream.concat(ends.stream(), key.stream()).toList();
    }

    private List<String> overlaps() {
        if (!dimension.rules().validity().isKept()) {
            return List.of();
        }
        String sql = """
                select key, starts::text, starts > ends from (
                  select concat_ws(', ', {keyTexts}) as key, {start} as starts, {end} as ends,
                    max({end}) over (partition by {key} order by {start}, {end}
                                     rows between unbounded preceding and 1 preceding) as reached
                  from {table} t where {isMember} and not {isEmpty}) v
                where starts < reached or starts > ends""";
        return find(
                dimension.sql(sql),
                row -> "the version from " + row.getString(2)
                        + (row.getBoolean(3) ? " ends before it starts" : " overlaps the one before it"));
    }

    private List<String> laggingSequence() {
        String sequence =
                dimension.system().surrogate().map(TableColumn::sequence).orElse(null);
        if (sequence == null) {
            return List.of();
        }
        long next = session.number("select last_value + is_called::int from " + sequence);
        long highest = session.number(dimension.sql("select coalesce(max({id}), 0) from {table} t"));
        String lags =
                "%s: the sequence %s lags behind the table (next %d, highest key %d); the next load moves it on, or run: select setval('%s', %4$d)";
        return next > highest
                ? List.of()
                : List.of(
                        lags.formatted(dimension.table().name(), sequence, next, highest, sequence.replace("'", "''")));
    }

    /** The query's first column is a member's key. */
    private List<String> find(String sql, Session.RowReader<String> problem) {
        return session.list(sql + " limit " + SHOWN, row -> dimension.about(row.getString(1), problem.read(row)));
    }
}
