package dev.dimload.history;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the edits that turn a member's stored rows into the versions it should have. No row is ever removed. */
final class Diff {
    private static final Comparator<Version> LIVE_FIRST =
            Comparator.comparing((Version row) -> row.isEmpty()).thenComparingLong(Version::id);

    private final Rules rules;
    private final List<Version> stored;
    private final List<Edit> edits = new ArrayList<>(2);
    private final Map<Values, Version> free = new LinkedHashMap<>();

    private Diff(Rules rules, List<Version> stored) {
        this.rules = rules;
        this.stored = stored;
        stored.forEach(row -> free.put(requireNonNull(row.address()), row));
    }

    static List<Edit> between(Rules rules, List<Version> stored, List<Version> wanted) {
        Diff diff = new Diff(rules, stored);
        List<Version> open = new ArrayList<>();
        for (Version version : wanted) {
            if (version.address() == null) {
                open.add(version);
            } else {
                diff.rewrite(requireNonNull(diff.free.get(version.address())), version);
            }
        }
        if (!diff.free.isEmpty()) {
            diff.reuseRows(open);
            diff.emptyTheRest(wanted);
        }
        open.forEach(diff::insert);
        return diff.edits;
    }

    /** From the best reason to keep a surrogate key to the weakest. */
    private void reuseRows(List<Version> open) {
        Map<Instant, List<Version>> byStart = new HashMap<>();
        for (Version row : free.values()) {
            if (!row.inferred()) {
                List<Version> peers = byStart.computeIfAbsent(row.period().start(), start -> new ArrayList<>(1));
                peers.add(row);
                peers.sort(LIVE_FIRST);
            }
        }
        Function<Version, Collection<Version>> sameStart =
                version -> byStart.getOrDefault(version.period().start(), List.of());
        // In time order, so that a replay picks the same row wherever the table has stored it.
        List<Version> inTime = free.values().stream().sorted(Version.IN_TIME).toList();
        Function<Version, Collection<Version>> any = version -> inTime;
        match(open, sameStart, this::same);

        match(open, sameStart, (row, version) -> alike(row, version) && row.isEmpty() == version.isEmpty());
        match(
                open,
                any,
                (row, version) ->
                        alike(row, version) && !row.isEmpty() && row.period().overlaps(version.period()));
        match(open, sameStart, this::alike);
        match(open, sameStart, (row, version) -> !row.isEmpty());
        match(open, any, (row, version) -> row.inferred());
    }

    private void match(
            List<Version> open, Function<Version, Collection<Version>> candidates, BiPredicate<Version, Version> fits) {
        if (free.isEmpty()) {
            return;
        }
        open.removeIf(version -> {
            for (Version row : candidates.apply(version)) {
                if (free.containsKey(row.address()) && fits.test(row, version)) {
                    rewrite(row, version);
                    return true;
                }
            }
            return false;
        });
    }

    private boolean same(Version row, Version version) {
        return row.period().equals(version.period())
                && rules.attributes().stream()
                        .allMatch(attribute -> attribute.field().same(row.values(), version.values()));
    }

    private boolean alike(Version row, Version version) {
        return !row.inferred() && rules.sameVersion(row.values(), version.values());
    }

    /** A redundant row stays as an empty interval, and goes on taking the member-wide values. */
    private void emptyTheRest(List<Version> wanted) {
        for (Version row : List.copyOf(free.values())) {
            if (row.inferred() && wanted.isEmpty()) {
                continue;
            }
            @Nullable String[] slots = row.values().copy(rules.width());
            if (!wanted.isEmpty()) {
                Values latest = wanted.get(wanted.size() - 1).values();
                for (Attribute attribute : rules.attributes()) {
                    attribute.memberWide().forEach(field -> slots[field.slot()] = latest.get(field.slot()));
                }
            }
            Period emptied = row.period().emptied();
            rewrite(row, new Version(row.id(), row.address(), new Values(slots), emptied, false));
        }
    }

    private void rewrite(Version row, Version version) {
        free.remove(row.address());
        Edit edit = edit(rules, row, version);
        if (edit != null) {
            edits.add(edit);
        }
    }

    /** Null where the row is that version already. Keeps the stored spelling of the key, and of every value that is equal by type. */
    static @Nullable Edit edit(Rules rules, Version row, Version version) {
        @Nullable String[] slots = row.values().copy(rules.width());
        boolean differs = row.inferred() || !row.period().equals(version.period());
        for (Field field : rules.fields()) {
            if (field.slot() >= rules.key().fields().size() && !field.same(row.values(), version.values())) {
                slots[field.slot()] = version.values().get(field.slot());
                differs = true;
            }
        }
        return differs
                ? new Edit(row, new Version(row.id(), row.address(), new Values(slots), version.period(), false))
                : null;
    }

    private void insert(Version version) {
        @Nullable String[] slots = version.values().copy(rules.width());
        if (!stored.isEmpty()) {
            Values newest = Collections.max(stored, Version.NEWEST_LAST).values();
            rules.key().fields().forEach(field -> slots[field.slot()] = newest.get(field.slot()));
        }
        edits.add(new Edit(null, version.with(new Values(slots))));
    }
}
