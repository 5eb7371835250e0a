package dev.dimload.ledger;

import com.carrotsearch.hppc.LongArrayList;
import dev.dimload.source.CopyText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts other surrogate keys in place of those that a replay drew, wherever the ledger has them. */
public final class Renumbering {
    private static final String PAIRS = "pg_temp.dimload_renumbered";
    private static final Pattern ROW_ID = Pattern.compile(EntryWriter.ROW_ID);
    private static final int ENTRIES_A_BATCH = 10_000;

    private final Session session;
    private final String feed;
    private boolean any;

    // Neighbouring keys mostly move by the same amount, so runs of them take little memory.
    private final LongArrayList firsts = new LongArrayList();
    private final LongArrayList lasts = new LongArrayList();
    private final LongArrayList shifts = new LongArrayList();

    public Renumbering(Session session, String feed) {
        this.session = session;
        this.feed = feed;
    }

    /** Each pair is a key as it was drawn, and as it is to be. */
    public void add(List<@Nullable String[]> pairs) {
        if (!pairs.isEmpty()) {
            session.update("create temp table if not exists " + PAIRS + " (drawn bigint, kept bigint) on commit drop");
            session.copyIn("copy " + PAIRS + " from stdin", CopyText.of(pairs));
            any = true;
        }
    }

    public void apply() {
        if (any) {
            session.update("analyze " + PAIRS);
            readRuns();
            renumberCreated();
            renumberJournal();
            SightingStore.renumber(session, feed, this::kept);
        }
    }

    private void readRuns() {
        String runs = """
                select min(drawn), max(drawn), shift from (
                  select drawn, kept - drawn as shift, drawn - row_number() over (partition by kept - drawn order by drawn) as run
                  from %s) pairs
                group by shift, run order by 1""".formatted(PAIRS);
        session.cursor(runs, row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)})
                .forEachRemaining(run -> {
                    firsts.add(run[0]);
                    lasts.add(run[1]);
                    shifts.add(run[2]);
                });
    }

    private long kept(long drawn) {
        int found = Arrays.binarySearch(firsts.buffer, 0, firsts.size(), drawn);
        int run = found >= 0 ? found : -found - 2;
        return run >= 0 && drawn <= lasts.get(run) ? drawn + shifts.get(run) : drawn;
    }

    private void renumberCreated() {
        session.update("""
                with old as (delete from dimload.created where feed = ? returning *),
                keys as (
                  select load_id, coalesce(kept, drawn) as id, member, digest
                  from old, rows from (generate_series(first_id, last_id), unnest(members), unnest(digests)) as u(drawn, member, digest)
                  left join %s using (drawn)),
                runs as (select *, id - row_number() over (partition by load_id order by id) as run from keys)
                insert into dimload.created
                select ?, load_id, min(id), max(id), array_agg(member order by id) filter (where member is not null),
                  array_agg(digest order by id) filter (where digest is not null)
                from runs group by load_id, run, id / 10000""".formatted(PAIRS), feed, feed);
    }

    private void renumberJournal() {
        String sql =
                "select ctid, entry from dimload.journal where load_id = any (array(select load_id from dimload.state where feed = ?))";
        List<@Nullable String[]> changed = new ArrayList<>();
        for (Iterator<@Nullable String[]> entries = session.cursor(sql, row -> Results.cells(row, 2), feed);
                entries.hasNext(); ) {
            @Nullable String[] entry = entries.next();
            String renumbered =
                    ROW_ID.matcher(entry[1]).replaceAll(id -> "{\"id\":" + kept(Long.parseLong(id.group(1))));
            if (!renumbered.equals(entry[1])) {
                changed.add(Results.row(entry[0], renumbered));
            }
            if (changed.size() == ENTRIES_A_BATCH || !entries.hasNext()) {
                session.updateFrom("update dimload.journal set entry = c1 from %s where ctid = c0::tid", changed);
                changed.clear();
            }
        }
    }
}
