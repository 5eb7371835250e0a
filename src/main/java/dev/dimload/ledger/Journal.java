package dev.dimload.ledger;

import com.carrotsearch.hppc.LongHashSet;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.Entry;
import dev.dimload.history.Key;
import dev.dimload.history.Plan;
import dev.dimload.history.Values;
import dev.dimload.warehouse.CopyText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code dimload.journal}: one entry for each member that a load changed, or heard something new about. */
public final class Journal {
    private final Session session;
    private final String feed;
    private final long seed;
    private final EarlierLoads loads;

    /** An entry, its member's key, and the line of the file that brought it, or 0. */
    public record Line(Values key, long line, Entry entry) {

        /** Stands for the member in sightings where the table has no surrogate key. */
        public long number() {
            return (entry.load() << Integer.SIZE) + line;
        }
    }

    /** A line to write. */
    public record Addition(long member, Line line, Plan.Strays strays) {}

    public Journal(Session session, String feed, EarlierLoads loads) {
        this.session = session;
        this.feed = feed;
        this.seed = Hashing.komihash5_0().hashCharsToLong(feed);
        this.loads = loads;
    }

    /** The number under which a member's entries are filed. */
    public long member(Values row) {
        return loads.rules().key().hash(row, seed);
    }

    public Write append(List<Addition> additions) {
        EntryWriter writer = new EntryWriter(loads.rules());
        List<@Nullable String[]> rows = new ArrayList<>(additions.size());
        for (Addition addition : additions) {
            Line line = addition.line();
            rows.add(new String[] {
                Long.toString(addition.member()),
                Long.toString(line.entry().load()),
                Long.toString(line.line()),
                Integer.toString(addition.strays().ordinal()),
                writer.write(line.key(), line.entry())
            });
        }
        return new Write.Copy(
                "copy dimload.journal (member, load_id, line, strays, entry) from stdin", CopyText.of(rows));
    }

    /** Each member's lines since the epoch, in the order of the loads. */
    public List<List<Line>> recall(List<Values> keys, long epoch) {
        record Stored(int index, long load, long line, String entry) {}
        List<Stored> stored = session.list(
                """
                select u.n, j.* from unnest(?::bigint[]) with ordinality as u(member, n),
                lateral (select load_id, line, entry from dimload.journal where member = u.member and load_id + 0 >= ? offset 0) j""",
                row -> new Stored(row.getInt(1) - 1, row.getLong(2), row.getLong(3), row.getString(4)),
                keys.stream().mapToLong(this::member).toArray(),
                epoch);
        loads.fetch(stored.stream().mapToLong(Stored::load));
        stored.sort(Comparator.comparingLong(Stored::load));
        List<List<Line>> lines = new ArrayList<>(keys.size());
        keys.forEach(any -> lines.add(new ArrayList<>(0)));
        Key key = loads.rules().key();
        for (Stored found : stored) {
            Line line = EntryReader.read(found.entry(), found.load(), found.line(), loads);
            if (key.of(line.key()).equals(key.of(keys.get(found.index())))) {
                lines.get(found.index()).add(line);
            }
        }
        return lines;
    }

    public Iterator<Line> ofLoad(long load) {
        return session.cursor(
                "select line, entry from dimload.journal where load_id = ?",
                row -> EntryReader.read(row.getString(2), load, row.getLong(1), loads),
                load);
    }

    /** The members whose last observation may hold such values that their current row does not show. */
    public LongHashSet straying(Plan.Strays strays, long epoch) {
        LongHashSet members = new LongHashSet();
        session.cursor("""
                select member from dimload.journal where strays > 0 and strays = ?
                and load_id = any (array(select load_id from dimload.state where feed = ? and load_id >= ?))""", row -> row.getLong(1), strays.ordinal(), feed, epoch)
                .forEachRemaining(members::add);
        return members;
    }
}
