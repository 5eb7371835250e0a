package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.feed.Lookup;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.SourceRow;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a table that no feed loads. It is only read. */
public final class TableKeyResolver implements SurrogateKeyResolver {
    private final Session session;
    private final Table table;
    private final List<TableColumn> key;
    private final TableColumn surrogate;
    private final MemberCache cache;
    private final BiConsumer<Table, List<LookupAnswers.Answer>> keeper;
    private final long seed;
    private final List<LookupAnswers.Answer> answers = new ArrayList<>();
    private @Nullable Boolean hasUnknown;

    /** Refuses a table or a column that is not there. The {@code keeper} is given what the table answers. */
    TableKeyResolver(
            Session session, String feed, Lookup.OfTable target, BiConsumer<Table, List<LookupAnswers.Answer>> keeper) {
        String where = feed + ".yaml: ";
        this.session = session;
        this.table = Catalog.find(session, target.table())
                .orElseThrow(() -> new WrongSetup(
                        where + "a lookup reads the table " + target.table() + ", which the database does not have"));
        Function<String, TableColumn> column =
                name -> table.column(name).orElseThrow(() -> new WrongSetup(where + table.lacks(name)));
        this.key = target.key().stream().map(column).toList();
        this.surrogate = column.apply(target.surrogate());
        KeyColumns columns = KeyColumns.of(session, table, key, false);
        String id = "t." + surrogate.sql();
        KeyProbe probe = new KeyProbe(session, columns, List.of(id + "::bigint"), id + " is not null");
        this.cache = new MemberCache(columns.in(key), probe, this::only);
        this.keeper = keeper;
        this.seed = Hashing.komihash5_0().hashCharsToLong(TableColumn.names(key) + surrogate.name());
    }

    @Override
    public String name() {
        return table.name().toString();
    }

    @Override
    public @Nullable Values key(SourceRow row, List<CellReader> cells) throws BadRow {
        if (key.size() == 1 && key.get(0).type().kind() == ColumnType.Kind.DATE) {
            LocalDate day = cells.get(0).day(row);
            return day == null ? null : new Values(new String[] {day.toString()});
        }
        return SurrogateKeyResolver.read(row, cells, key);
    }

    @Override
    public List<List<Version>> find(List<Values> keys) {
        List<List<Version>> found = cache.find(keys);
        if (!answers.isEmpty()) {
            keeper.accept(table, answers);
            answers.clear();
        }
        return found;
    }

    @Override
    public boolean provideUnknown() {
        if (hasUnknown == null) {
            hasUnknown = SurrogateKeyResolver.hasUnknown(session, table, surrogate);
        }
        return hasUnknown;
    }

    private List<Version> only(Values asked, List<@Nullable String[]> rows) {
        if (rows.size() > 1) {
            throw new Refusal(
                    "%s has %d rows for the key %s, so a lookup cannot choose; remove all but one, or add to the lookup's key",
                    table.name(), rows.size(), MessageText.value(asked.toString()));
        }
        Long id = rows.isEmpty() ? null : Long.valueOf(requireNonNull(rows.get(0)[0]));
        answers.add(new LookupAnswers.Answer(
                Hashing.komihash5_0(seed).hashCharsToLong(Arrays.toString(asked.array())), id));
        return id == null ? List.of() : List.of(SurrogateKeyResolver.timeless(id));
    }
}
