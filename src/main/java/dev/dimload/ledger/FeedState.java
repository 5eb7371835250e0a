package dev.dimload.ledger;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.TableName;
import dev.dimload.history.Key;
import dev.dimload.problem.WrongSetup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a feed stands after a load. Each load in force has one, so taking the latest away puts back the one before.
 *
 * @param epoch the first load under today's rules of history; what is older is sealed
 * @param highWaterMark the latest time at which anything was observed; a row after it is in order
 * @param since the latest time that a row carried
 * @param lastSnapshot the time of the latest snapshot
 * @param hasRows whether the table had rows, so that finding none means it was emptied by hand
 */
public record FeedState(
        long load,
        Shape shape,
        long epoch,
        @Nullable Instant highWaterMark,
        @Nullable Instant since,
        @Nullable Instant lastSnapshot,
        boolean hasRows) {

    /**
     * The feed as a load saw it.
     *
     * @param columns the names of the slots, by which the journal is read under a later feed file
     * @param rules how each column kept history, as {@code name=rule}
     * @param absent the optional columns that the file lacked
     * @param fills the newly added columns that this load was the first to carry
     * @param pending the newly added columns that no load has carried yet
     */
    public record Shape(
            List<String> key,
            List<String> columns,
            List<String> rules,
            List<String> absent,
            List<String> fills,
            List<String> pending) {

        public static Shape ofFacts(List<String> key, List<String> columns, List<String> pending) {
            return new Shape(key, columns, List.of(), List.of(), List.of(), pending);
        }

        /** The first of the rules. Where only some parts of the key disregard case, it lists their positions. */
        public static String caseRule(List<Boolean> ignored) {
            if (!ignored.contains(true) || !ignored.contains(false)) {
                return ignored.contains(true) ? "=insensitive" : "=sensitive";
            }
            return IntStream.range(0, ignored.size())
                    .filter(ignored::get)
                    .mapToObj(part -> " " + part)
                    .collect(joining("", "=insensitive", ""));
        }

        /** One for each column of {@code snapshot_within}, with its position there, since a part's hash goes by that. */
        public static List<String> partRules(Key part) {
            return IntStream.range(0, part.fields().size())
                    .mapToObj(position -> part.fields().get(position).name() + "=within" + position)
                    .toList();
        }

        static List<Boolean> ignoredCases(String rule, int parts) {
            return IntStream.range(0, parts)
                    .mapToObj(part -> rule.equals("=insensitive") || (rule + " ").contains(" " + part + " "))
                    .toList();
        }

        /** A rule is a column's name, an equals sign and its scd, and then the names of its companion columns. */
        static String renaming(String rule, Map<String, String> renamed) {
            int sign = rule.lastIndexOf('=');
            String name = rule.substring(0, sign);
            if (name.isEmpty()) {
                return rule;
            }
            String companions = StringUtils.replaceEach(
                    rule.substring(sign).replace(" ", "  ") + " ",
                    renamed.keySet().stream().map(Shape::padded).toArray(String[]::new),
                    renamed.values().stream().map(Shape::padded).toArray(String[]::new));
            return renamed.getOrDefault(name, name)
                    + companions.substring(0, companions.length() - 1).replace("  ", " ");
        }

        // With its own space on each side, so that neither a part of a name nor a neighbour is replaced.
        private static String padded(String name) {
            return " " + name.replace('=', ' ').replace(" ", "  ") + " ";
        }
    }

    /** As if the load were the feed's first. {@code latest} is the latest time that a row of it carried. */
    public static FeedState of(
            long load, Shape shape, long epoch, @Nullable Instant latest, @Nullable Instant snapshot, boolean hasRows) {
        return new FeedState(load, shape, epoch, later(latest, snapshot), latest, snapshot, hasRows);
    }

    public static List<Long> loadsOf(List<FeedState> states) {
        return states.stream().map(FeedState::load).toList();
    }

    /** No time ever goes back. */
    public FeedState after(Optional<FeedState> before) {
        FeedState old = before.orElse(this);
        Instant mark = later(old.highWaterMark, highWaterMark);
        return new FeedState(
                load, shape, epoch, mark, later(old.since, since), later(old.lastSnapshot, lastSnapshot), hasRows);
    }

    public boolean hasKey(List<String> key) {
        return key.size() == shape.key().size()
                && key.stream().allMatch(part -> shape.key().stream().anyMatch(part::equalsIgnoreCase));
    }

    public void checkKey(String feed, TableName table, List<String> key) {
        if (!hasKey(key)) {
            throw new WrongSetup(
                    "%s.yaml: key is %s, but %s was loaded by the key %s; put that back, or load a new table",
                    feed, key, table, shape.key());
        }
    }

    public static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
