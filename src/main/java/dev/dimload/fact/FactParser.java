package dev.dimload.fact;

import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.feed.FactFeed;
import dev.dimload.history.Field;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.load.Chunk;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types a source's rows as facts, with the business keys for their lookups. */
public final class FactParser {
    private final FactTable facts;
    private final List<SurrogateKeyResolver> targets;
    private final List<CellReader> cells;
    private final List<List<CellReader>> keys;
    private final List<CellReader> identity = new ArrayList<>();
    private final boolean[] inKey;
    private final @Nullable TimeColumn time;
    private final int timeCell;

    FactParser(FactTable facts, List<SurrogateKeyResolver> targets, Rows rows) {
        FactFeed feed = facts.feed();
        this.facts = facts;
        this.targets = targets;
        this.cells = feed.columns().stream()
                .map(column -> CellReader.of(rows, column))
                .toList();
        this.keys = feed.lookups().stream()
                .map(lookup -> lookup.from().stream()
                        .map(header -> CellReader.of(rows, header, expected(feed, header)))
                        .toList())
                .toList();
        this.inKey = new boolean[facts.columns().size()];
        if (feed.mode() == FactFeed.LoadMode.KEY) {
            for (Field part : facts.key().fields()) {
                inKey[part.slot()] = true;
                int lookup = part.slot() - cells.size();
                identity.addAll(lookup < 0 ? List.of(cells.get(part.slot())) : keys.get(lookup));
            }
        }
        this.time =
                facts.time().map(column -> new TimeColumn(column, feed.zone())).orElse(null);
        this.timeCell = facts.time().map(facts.columns()::indexOf).orElse(0);
    }

    public static List<ExpectedHeader> headers(FactFeed feed) {
        Stream<String> keys = feed.lookups().stream().flatMap(lookup -> lookup.from().stream());
        Stream<ExpectedHeader> columns = feed.columns().stream().map(ExpectedHeader::of);
        return Stream.concat(columns, keys.map(header -> expected(feed, header)))
                .toList();
    }

    boolean carries(int cell) {
        return cell >= cells.size() || !cells.get(cell).isAbsent();
    }

    /** Adds what only the server can tell. A stored fact gets its own values back for the columns that the file lacks. */
    void complete(Session session, List<Fact> chunk) {
        Set<Integer> absent = IntStream.range(0, cells.size())
                .filter(cell -> !carries(cell))
                .boxed()
                .collect(toSet());
        new ServerValues(session, facts.columns(), absent)
                .complete(chunk.stream().map(Fact::cells).toList());
        if (time != null && absent.contains(timeCell)) {
            chunk.forEach(fact -> fact.readTime(time, timeCell));
        }
        Key key = facts.key();
        facts.identity().checkFolding(session, () -> chunk.stream().map(fact -> key.partsOf(fact.values())));
    }

    Chunk<Fact> parse(List<SourceRow> source) {
        Chunk<Fact> chunk = new Chunk<>();
        for (SourceRow row : source) {
            chunk.grow(row.cells());
            try {
                BadRow.checkShape(row);
                chunk.rows().add(fact(row));
            } catch (BadRow bad) {
                chunk.leftOut().add(bad.in(row, CellReader.show(identity, row)));
            }
        }
        return chunk;
    }

    private Fact fact(SourceRow row) throws BadRow {
        @Nullable String[] values = new String[inKey.length];
        for (int i = 0; i < cells.size(); i++) {
            TableColumn column = facts.columns().get(i);
            values[i] = inKey[i]
                    ? cells.get(i).keyPart(row, column.type())
                    : cells.get(i).value(row, column);
        }
        @Nullable Values[] lookedUp = new Values[keys.size()];
        for (int i = 0; i < lookedUp.length; i++) {
            lookedUp[i] = targets.get(i).key(row, keys.get(i));
        }
        String at = values[timeCell];
        return new Fact(row.line(), values, lookedUp, time == null || at == null ? null : time.read(at));
    }

    /** A lookup may name one of the feed's columns in place of the header that the column reads. */
    private static ExpectedHeader expected(FactFeed feed, String name) {
        Stream<String> aliases = feed.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .flatMap(column -> column.from().stream());
        return new ExpectedHeader(
                Stream.concat(Stream.of(name), aliases).distinct().toList(), false);
    }
}
