package dev.dimload.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Key;
import dev.dimload.history.Observation;
import dev.dimload.history.Plan;
import dev.dimload.history.Values;
import dev.dimload.warehouse.CopyBinary;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code dimload.journal}: one entry for each member that a load changed, or heard something new about. */
public final class Journal {
    private static final List<String> COLUMNS = List.of("member", "load_id", "line", "latest", "strays", "entry");
    private static final int BYTES_BESIDE_AN_ENTRY = 64;
    private static final int BYTES_A_MEMBER = 64;
    private static final String OF_EPOCH =
            "load_id = any (array(select load_id from dimload.state where feed = ? and load_id >= ?))";

    private final Session session;
    private final String feed;
    private final long seed;
    private final ToLongFunction<Values> memberOf;
    private final EarlierLoads loads;
    private @Nullable LongLongHashMap withEntries;

    /** An entry, the number that it is filed under, its member's key, and the line of the file that brought it, or 0. */
    public record Line(long member, Values key, long line, JournalEntry entry) {

        public Line with(JournalEntry other) {
            return new Line(member, key, line, other);
        }

        /** Stands for the member in sightings where the table has no surrogate key. */
        public long number() {
            return (entry.load() << Integer.SIZE) + line;
        }
    }

    /** A line, ready to be written. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Addition(long member, long load, long line, long latest, Plan.HiddenValues hidden, byte[] entry) {}

    public Journal(Session session, String feed, EarlierLoads loads) {
        this.session = session;
        this.feed = feed;
        this.seed = Hashing.komihash5_0().hashCharsToLong(new KnownTables(session).journalName(feed));
        this.memberOf = loads.rules().key().hasher(seed);
        this.loads = loads;
    }

    /** The number under which a member's entries are filed. */
    public long member(Values row) {
        return memberOf.applyAsLong(row);
    }

    /** Any thread may call it. */
    public Addition addition(Line line, Plan.HiddenValues hidden) {
        long latest = Long.MIN_VALUE;
        for (Observation observation : line.entry().observed()) {
            latest = Math.max(latest, Micros.of(observation.at()));
        }
        return new Addition(
                line.member(),
                line.entry().load(),
                line.line(),
                latest,
                hidden,
                EntryWriter.write(loads.rules(), null, line.key(), line.entry()));
    }

    public Write append(List<Addition> additions) {
        CopyBinary rows = new CopyBinary(additions.stream()
                .mapToInt(addition -> addition.entry().length + BYTES_BESIDE_AN_ENTRY)
                .sum());
        // In the order of the index, which is a quarter faster.
        for (Addition addition : additions.stream()
                .sorted(Comparator.comparingLong(Addition::member))
                .toList()) {
            rows.beginRow(COLUMNS.size());
            rows.bigint(addition.member());
            rows.bigint(addition.load());
            rows.bigint(addition.line());
            rows.bigint(addition.latest());
            rows.smallint((short) addition.hidden().ordinal());
            rows.text(addition.entry());
        }
        return new Write.Copy(
                "copy dimload.journal (" + String.join(", ", COLUMNS) + ") from stdin binary", rows, written -> {});
    }

    /** When each member with entries was last observed, in microseconds. Nothing if that would not fit a tenth of the heap. */
    public Optional<LongLongHashMap> lastObserved(long epoch) {
        long most = Runtime.getRuntime().maxMemory() / 10 / BYTES_A_MEMBER;
        LongLongHashMap latest = new LongLongHashMap();
        cursor(
                        "select member, max(latest) from dimload.journal where " + OF_EPOCH
                                + " group by member limit ?",
                        row -> new long[] {row.getLong(1), row.getLong(2)},
                        feed,
                        epoch,
                        most + 1)
                .forEachRemaining(member -> latest.put(member[0], member[1]));
        withEntries = latest.size() > most ? null : latest;
        return Optional.ofNullable(withEntries);
    }

    /** Each member's lines since the epoch, in the order of the loads. A second connection need not wait for a load's writes. */
    public List<List<Line>> recall(List<Values> keys, long epoch, @Nullable SecondConnection second) {
        return recall(loads.rules().key(), keys, epoch, second);
    }

    /** The same from any load on, under each form that the key has had. */
    public List<List<Line>> recallSince(List<Values> keys, long firstLoad) {
        List<List<Line>> lines = recall(keys, firstLoad, null);
        for (Key form : loads.keysBefore(feed, Long.MAX_VALUE)) {
            if (!form.equals(loads.rules().key())) {
                Iterator<List<Line>> more = recall(form, keys, firstLoad, null).iterator();
                for (List<Line> own : lines) {
                    more.next().stream()
                            .filter(line -> !own.contains(line))
                            .toList()
                            .forEach(own::add);
                    own.sort(Comparator.comparingLong(line -> line.entry().load()));
                }
            }
        }
        return lines;
    }

    /** Writes lines that were read, and then changed, over their entries. */
    public void replace(List<Line> lines) {
        List<@Nullable String[]> rows = new ArrayList<>();
        for (Line line : lines) {
            long load = line.entry().load();
            String entry = new String(
                    EntryWriter.write(loads.rules(), loads.of(load).slots(), line.key(), line.entry()), UTF_8);
            rows.add(Results.row(Long.toString(line.member()), Long.toString(load), Long.toString(line.line()), entry));
        }
        session.updateFrom(
                "update dimload.journal set entry = c3 from %s where member = c0::bigint and load_id + 0 = c1::bigint and line = c2::bigint",
                rows);
    }

    private List<List<Line>> recall(Key key, List<Values> keys, long epoch, @Nullable SecondConnection second) {
        record Stored(int index, long load, long line, String entry) {}
        long[] members = keys.stream().mapToLong(key.hasher(seed)).toArray();
        int[] asked = IntStream.range(0, members.length)
                .filter(i -> withEntries == null || withEntries.containsKey(members[i]))
                .toArray();
        Function<Session, List<Stored>> query = reader -> reader.list(
                """
                select u.n, j.* from unnest(?::bigint[]) with ordinality as u(member, n),
                lateral (select load_id, line, entry from dimload.journal where member = u.member and load_id + 0 >= ? offset 0) j""",
                row -> new Stored(asked[row.getInt(1) - 1], row.getLong(2), row.getLong(3), row.getString(4)),
                Arrays.stream(asked).mapToLong(i -> members[i]).toArray(),
                epoch);
        List<Stored> stored =
                second == null ? query.apply(session) : second.read(query).get();
        loads.fetch(stored.stream().mapToLong(Stored::load));
        stored.sort(Comparator.comparingLong(Stored::load));
        List<List<Line>> lines = new ArrayList<>(keys.size());
        keys.forEach(any -> lines.add(new ArrayList<>(0)));
        for (Stored found : stored) {
            Line line = EntryReader.read(found.entry(), members[found.index()], found.load(), found.line(), loads);
            if (key.of(line.key()).equals(key.of(keys.get(found.index())))) {
                lines.get(found.index()).add(line);
            }
        }
        return lines;
    }

    /** For each member, the time of its last observation before the epoch, or {@code Instant.MIN}. */
    public List<Instant> lastObservedBefore(List<Values> keys, long epoch) {
        long[] latest = new long[keys.size()];
        Arrays.fill(latest, Long.MIN_VALUE);
        for (Key key : loads.keysBefore(feed, epoch)) {
            session.list(
                            """
                select u.n, j.latest from unnest(?::bigint[]) with ordinality as u(member, n),
                lateral (select latest from dimload.journal where member = u.member and load_id + 0 < ? offset 0) j""",
                            row -> new long[] {row.getLong(1), row.getLong(2)},
                            keys.stream().mapToLong(key.hasher(seed)).toArray(),
                            epoch)
                    .forEach(found -> latest[(int) found[0] - 1] = Math.max(latest[(int) found[0] - 1], found[1]));
        }
        return Arrays.stream(latest).mapToObj(Micros::instant).toList();
    }

    public Iterator<Line> ofLoad(long load) {
        String sql = "select line, entry, member from dimload.journal where load_id = ?";
        return cursor(
                sql, row -> EntryReader.read(row.getString(2), row.getLong(3), load, row.getLong(1), loads), load);
    }

    /** Of these members, or with null of all, those whose last observation may hold values that their current row does not show. */
    public LongHashSet withHiddenValues(Plan.HiddenValues hidden, long epoch, long @Nullable [] among) {
        LongHashSet members = new LongHashSet();
        String sql = "select member from dimload.journal where strays > 0 and strays = ? and ";
        Session.RowReader<Long> member = row -> row.getLong(1);
        Iterator<Long> found = among == null
                ? cursor(sql + OF_EPOCH, member, hidden.ordinal(), feed, epoch)
                : cursor(sql + "member = any (?) and load_id >= ?", member, hidden.ordinal(), among, epoch);
        found.forEachRemaining(members::add);
        return members;
    }

    private <T> Iterator<T> cursor(String sql, Session.RowReader<T> reader, Object... parameters) {
        return session.byIndex(() -> session.cursor(sql, reader, parameters));
    }
}
