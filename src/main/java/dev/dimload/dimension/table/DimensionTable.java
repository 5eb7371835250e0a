package dev.dimload.dimension.table;

import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.history.Attribute;
import dev.dimload.history.Field;
import dev.dimload.history.Rules;
import dev.dimload.history.Values;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.MessageText;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A feed bound to its table.
 *
 * @param slots the table's column for each slot of the rules
 * @param read the feed's column for each slot of an observation
 */
public record DimensionTable(
        DimensionFeed feed,
        Table table,
        KeyColumns key,
        Rules rules,
        List<TableColumn> slots,
        List<Column> read,
        VersionColumns system,
        AuditColumns audit) {

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w*)}");

    /**
     * SQL about this table, which the statement must call {@code t}. A name in braces stands for one of the table's
     * expressions, and each empty pair for the next of {@code more}. What is filled in is not searched again.
     */
    public String sql(String template, Object... more) {
        Iterator<Object> next = List.of(more).iterator();
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(name -> Matcher.quoteReplacement(
                        name.group(1).isEmpty() ? next.next().toString() : expression(name.group(1))));
    }

    private String expression(String name) {
        return switch (name) {
            case "table" -> table.sql();
            case "surrogate" -> system.surrogate().orElseThrow().sql();
            case "id" -> system.id();
            case "key" -> key.comparable();
            case "keyTexts" -> Sql.list(key.columns(), TableColumn::text);
            case "start" -> system.start();
            case "end" -> system.end();
            case "inTime" -> system.inTime();
            case "isCurrent" -> system.isCurrent();
            case "isInferred" -> system.isInferred();
            case "isEmpty" -> system.isEmpty();
            // The unknown member is none, nor is any other row without a key.
            case "isMember" ->
                system.isMember()
                        + Sql.numbered(key.size(), i -> " and t." + slots.get(i).sql() + " is not null", "");
            default -> throw new IllegalArgumentException("no such expression: " + name);
        };
    }

    /** Every column that a load fills: those of the slots, and then those that date and flag a version. */
    public List<TableColumn> writtenColumns() {
        return Stream.concat(slots.stream(), system.columns().stream()).toList();
    }

    /** Those and its lookups' columns. */
    public List<TableColumn> filledColumns() {
        return Stream.concat(
                        writtenColumns().stream(), lookups().stream().map(lookup -> table.require(lookup.column())))
                .toList();
    }

    /** Those of the feed's lookups for which the table has the columns by now. */
    public List<Lookup> lookups() {
        return feed.lookups().stream()
                .filter(lookup -> Stream.concat(Stream.of(lookup.column()), lookup.from().stream())
                        .allMatch(name -> table.column(name).isPresent()))
                .toList();
    }

    /** Where a row holds the business key that a lookup looks for. */
    public List<Field> keyFieldsOf(Lookup lookup) {
        return table.require(lookup.from()).stream()
                .map(column -> rules.fields().get(slots.indexOf(column)))
                .toList();
    }

    public List<String> slotNames() {
        return TableColumn.names(slots);
    }

    /** Whether it has a member that was really loaded. */
    public boolean hasRows(Session session) {
        return session.exists(sql("select 1 from {table} t where {isMember} and not {isInferred}"));
    }

    public boolean hasPlaceholder(int slot) {
        return slot < read.size() && read.get(slot).placeholder() != null;
    }

    /** What a column's {@code placeholder} says. {@code need} tells why one that is NOT NULL must have it. */
    public @Nullable String placeholder(int slot, String need) {
        Column column = read.get(slot);
        String where = feed.name() + ".yaml: ";
        if (column.placeholder() == null && slots.get(slot).notNull()) {
            throw new Refusal(where + need + ", but " + column.name() + " is NOT NULL; give that column a placeholder");
        }
        try {
            return column.placeholder() == null
                    ? null
                    : slots.get(slot).type().read(column.placeholder(), Notation.plain(feed.zone()));
        } catch (BadValue bad) {
            throw new WrongSetup(where + "the placeholder of " + column.name() + " " + bad.getMessage());
        }
    }

    /** By slot, for the columns that have a {@code placeholder}, and for their Type 6 current values. */
    public Map<Integer, String> placeholderValues() {
        Map<Integer, String> values = new TreeMap<>();
        for (Attribute attribute : rules.attributes()) {
            String value = hasPlaceholder(attribute.slot())
                    ? placeholder(attribute.slot(), "a stand-in member needs a value")
                    : null;
            if (value != null) {
                values.put(attribute.slot(), value);
                attribute.currentValue().ifPresent(current -> values.put(current.slot(), value));
            }
        }
        return values;
    }

    /** A key as a user gives it, whose parts are read as a file's cells are. */
    public Values typedKey(Session session, List<String> given) {
        @Nullable String[] parts = new String[given.size()];
        for (Field field : rules.key().fields()) {
            try {
                parts[field.slot()] = Notation.plain(feed.zone()).read(given.get(field.slot()), field.type());
            } catch (BadValue bad) {
                throw new WrongSetup(
                        field.name() + " " + MessageText.value(given.get(field.slot())) + " " + bad.getMessage());
            }
        }
        new ServerValues(session, key.columns()).complete(List.<@Nullable String[]>of(parts));
        return new Values(parts);
    }

    /** A sentence about one member. */
    public String about(String member, String problem) {
        return table.name() + ", key " + MessageText.value(member) + ": " + problem;
    }

    public Refusal refusal(Values row, String problem) {
        return new Refusal(about(rules.key().show(row), problem));
    }

    public EarlierLoads earlierLoads(Session session) {
        return new EarlierLoads(session, rules, slotNames());
    }

    /** Whether a member that was really loaded has a value in this column. */
    public boolean holdsValues(Session session, String column) {
        return session.exists(sql(
                "select 1 from {table} t where {isMember} and not {isInferred} and t.{} is not null",
                Sql.name(column)));
    }
}
