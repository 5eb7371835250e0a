package dev.dimload.cli.init;

import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.feed.draft.FeedTemplate;
import dev.dimload.value.ColumnType.Kind;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises an existing table's bookkeeping columns, by their names and what they hold. */
final class SystemColumnGuess {
    private static final List<Role> AUDIT = List.of(Role.CREATED_AT, Role.CREATED_BY, Role.UPDATED_AT, Role.UPDATED_BY);

    private final StoredValues stored;
    private final List<TableColumn> unassigned;
    private final boolean keyIsUnique;
    private final Map<Role, TableColumn> roles = new EnumMap<>(Role.class);
    private final List<String> assumptions = new ArrayList<>();
    private final List<String> currentValues;
    private final @Nullable String openEnd;
    private final SystemColumns.@Nullable InclusiveEnd inclusiveEnd;

    SystemColumnGuess(Session session, Table table, String feed, List<String> key) {
        stored = new StoredValues(session, table);
        unassigned = new ArrayList<>(table.columns());
        unassigned.removeIf(column -> column.computed() || key.contains(column.name()));
        List<List<String>> unique = stored.uniqueKeys();
        keyIsUnique = unique.stream().anyMatch(key::containsAll);
        // A load takes a column with a role's default name for that role, whatever the feed file says.
        for (Role role : Role.values()) {
            assign(role, FeedTemplate.DEFAULT_SYSTEM.nameOf(role, feed).flatMap(table::column).stream());
        }
        assignSurrogate(unique);
        if (!keyIsUnique) {
            assignHistory();
        }
        for (Role role : List.of(Role.INFERRED, Role.DELETED, Role.VERSION_TIME)) {
            assign(role, candidates(role));
        }
        for (Role role : AUDIT) {
            // A new row leaves the updated columns null, so a not null column cannot be one of them.
            boolean creation = role == Role.CREATED_AT || role == Role.CREATED_BY;
            assign(role, candidates(role).filter(column -> creation || !column.notNull()));
        }
        TableColumn end = roles.get(Role.VALID_TO);
        openEnd = end == null ? null : stored.openEnd(end).orElse(null);
        TableColumn start = roles.get(Role.VALID_FROM);
        inclusiveEnd = start == null || end == null
                ? null
                : stored.inclusiveEnd(key, start, end).orElse(null);
        currentValues = guessCurrentValues();
        addAssumptions();
    }

    SystemColumns columns() {
        Map<Role, String> named = new EnumMap<>(Role.class);
        roles.forEach((role, column) -> named.put(role, column.name()));
        return new SystemColumns(named, currentValues, openEnd, inclusiveEnd);
    }

    List<String> assumptions() {
        return assumptions;
    }

    boolean hasRole(TableColumn column) {
        return roles.containsValue(column);
    }

    boolean hasHistoryColumns() {
        return roles.containsKey(Role.CURRENT)
                || (roles.containsKey(Role.VALID_FROM) && roles.containsKey(Role.VALID_TO));
    }

    boolean keepsVersions() {
        return hasHistoryColumns() && !keyIsUnique;
    }

    boolean looksLikeAudit(TableColumn column) {
        return AUDIT.stream()
                .anyMatch(role -> !UsualNames.candidates(role, List.of(column)).isEmpty());
    }

    private void assignSurrogate(List<List<String>> unique) {
        List<TableColumn> numbers = unassigned.stream()
                .filter(column -> column.type().isExactNumber())
                .toList();
        List<String> primary = unique.isEmpty() ? List.of() : unique.get(0);
        assign(Role.SURROGATE, numbers.stream().filter(column -> primary.equals(List.of(column.name()))));
        assign(Role.SURROGATE, numbers.stream().filter(column -> column.sequence() != null));
        assign(Role.SURROGATE, candidates(Role.SURROGATE));
    }

    /** Takes dates as validity only beside a flag or as a pair, because a lone date is more likely an attribute. */
    private void assignHistory() {
        assign(Role.CURRENT, candidates(Role.CURRENT));
        assignFlag(null, (flag, yes) -> yes.equalsIgnoreCase("current"));
        if (roles.containsKey(Role.CURRENT)
                || Stream.of(Role.VALID_FROM, Role.VALID_TO)
                        .allMatch(role -> roles.containsKey(role)
                                || candidates(role).findAny().isPresent())) {
            assign(Role.VALID_FROM, candidates(Role.VALID_FROM));
            assign(Role.VALID_TO, candidates(Role.VALID_TO));
        }
        TableColumn end = roles.get(Role.VALID_TO);
        if (end != null) {
            assignFlag(end, (flag, yes) -> stored.marksOpenRows(flag, yes, end));
        }
    }

    private List<String> guessCurrentValues() {
        TableColumn flag = roles.get(Role.CURRENT);
        if (flag == null || flag.type().kind() == Kind.BOOLEAN || flag.type().kind() == Kind.BIT) {
            return List.of();
        }
        return stored.flagValues(flag, roles.get(Role.VALID_TO)).orElseGet(() -> {
            assumptions.add(
                    "The rows do not show what " + flag.name() + " holds, so system.current_values is a guess.");
            return flag.type().kind() == Kind.TEXT ? List.of("Y", "N") : List.of("1", "0");
        });
    }

    private void addAssumptions() {
        if (!roles.isEmpty()) {
            assumptions.add(
                    "The columns under system are the table's bookkeeping, which dimload fills and no file brings.");
        }
        if (inclusiveEnd != null) {
            assumptions.add("Its versions end a " + inclusiveEnd.label()
                    + " before the next one starts, and so will the new ones.");
        }
        if (keepsVersions()) {
            assumptions.add(
                    "The table keeps history, so a change starts a version (scd 2). To overwrite a column instead,"
                            + " write scd: 1 with overwrite: all or overwrite: current.");
        } else {
            assumptions.add((keyIsUnique
                            ? "The key is unique in the table"
                            : "The table has no validity columns and no current flag")
                    + ", so a change overwrites (scd 1).");
        }
    }

    private Stream<TableColumn> candidates(Role role) {
        return UsualNames.candidates(role, unassigned).stream();
    }

    /** Takes the first possible flag whose value for "current" passes this test. */
    private void assignFlag(@Nullable TableColumn end, BiPredicate<TableColumn, String> test) {
        Stream<TableColumn> flags = List.copyOf(unassigned).stream().filter(UsualNames::mayBeCurrentFlag);
        assign(
                Role.CURRENT,
                flags.filter(
                        flag -> stored.flagValues(flag, end).stream().anyMatch(pair -> test.test(flag, pair.get(0)))));
    }

    private void assign(Role role, Stream<TableColumn> candidates) {
        Optional<TableColumn> found = roles.containsKey(role)
                ? Optional.empty()
                : candidates.filter(unassigned::contains).findFirst();
        found.ifPresent(column -> {
            roles.put(role, column);
            unassigned.remove(column);
        });
    }
}
