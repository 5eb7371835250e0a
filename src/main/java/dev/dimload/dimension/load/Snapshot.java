package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.RowLimit;
import dev.dimload.history.Coverage;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Observation;
import dev.dimload.history.Outcome;
import dev.dimload.history.Plan;
import dev.dimload.history.Values;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Journal;
import dev.dimload.load.Chunk;
import dev.dimload.load.RepeatedKeys.KeyHashes;
import dev.dimload.load.RowTally;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** A file that lists every member: finds the ones that it lacks, and brakes where they are too many. */
final class Snapshot {
    /** So few may go whatever share of the members they are. */
    private static final int ALWAYS_ALLOWED = 10;

    private final Session session;
    private final DimensionTable dimension;
    private final Journal journal;
    private final LoadTiming timing;
    private final RowTally tally;
    private final boolean force;
    private final long alive;

    /** How many members an earlier snapshot of the same time left alive; 0 where there is none. */
    private final long listedForThisTime;

    private boolean listsEveryone;
    private long unlisted;

    /** Make it before any row is written, since it counts the members. */
    Snapshot(
            Session session,
            DimensionTable dimension,
            DimensionJournal journal,
            LoadTiming timing,
            TableLoad.Start start,
            RowTally tally) {
        this.session = session;
        this.dimension = dimension;
        this.journal = journal.journal();
        this.timing = timing;
        this.tally = tally;
        this.force = start.force();
        Instant last = start.state().map(FeedState::lastSnapshot).orElse(Instant.MIN);
        if (timing.rowsCarryTimes() && timing.fileTime().isBefore(last)) {
            throw new Refusal(
                    "snapshots whose rows carry their own times must come in order, but this one is of %s, after one of %s; undo the later ones first",
                    timing.fileTime(), last);
        }
        this.alive = session.number("select count(*) " + aliveRows());
        String members = dimension.sql("select count(*) from (select distinct {key} {}) members", aliveRows());
        this.listedForThisTime = journal.sightings().hasSnapshotAt(timing.fileTime()) ? session.number(members) : 0;
        // A row that was rejected before a transform could be anyone's.
        this.listsEveryone = tally.of(Outcome.REJECTED) == 0;
    }

    /** False where a rejected row shields every member. */
    boolean listsEveryone() {
        return listsEveryone;
    }

    /** The members alive at the file's time that it does not list, once all of it has been read. */
    Iterator<Chunk<MemberRows>> unlisted(KeyHashes listed, DimensionParser.Shields shields) {
        if (tally.read() == 0 && !force) {
            throw new Refusal(
                    "the snapshot has no rows, so the max_deletes brake stops it; if every member is really gone, load it with --force");
        }
        listsEveryone &= !shields.everyone;
        if (!listsEveryone) {
            tally.note("a rejected row's key is unreadable, so it shields every member: this snapshot retires nobody");
            return Collections.emptyIterator();
        }
        rememberShields(listed, shields);
        String keys = dimension.sql("select {keyTexts} {}", aliveRows());
        int parts = dimension.key().size();
        Iterator<Values> stored =
                alive == 0 ? Collections.emptyIterator() : session.cursor(keys, row -> Results.values(row, parts));
        return LazyIterator.of(() -> {
            Chunk<MemberRows> chunk = new Chunk<>();
            while (!chunk.isFull() && stored.hasNext()) {
                Values values = stored.next();
                long member = journal.member(values);
                if (listed.add(member)) {
                    unlisted++;
                    Observation gone = new Observation(
                            timing.fileTime(), Observation.Presence.UNLISTED, values, Coverage.WHOLE, timing.arrival());
                    chunk.rows().add(new MemberRows(member, new MemberRows.Row(0, gone, null)));
                }
            }
            return chunk.unlessEmpty();
        });
    }

    void brake() {
        if (force) {
            return;
        }
        if (listedForThisTime > 0 && unlisted >= listedForThisTime) {
            throw new Refusal(
                    "it shares no member with the snapshot that was loaded for the same time, " + timing.fileTime()
                            + ", so it may be another part of that one, and would erase it. Join the parts into one file and send that;"
                            + " if this one really replaces the other, load it with --force");
        }
        long retired = tally.of(Outcome.RETIRED);
        RowLimit limit = dimension.feed().maxDeletes();
        boolean few = limit.percent() && retired <= ALWAYS_ALLOWED;
        if (!few && !limit.allows(retired, Math.max(alive, retired))) {
            throw new Refusal(
                    "the snapshot would retire %,d of %,d members, more than max_deletes (%s) allows. "
                            + "If the file is cut off, send it again; if they are really gone, load it with --force",
                    retired, alive, limit);
        }
    }

    /** A late row must know that this snapshot said nothing of these members. */
    private void rememberShields(KeyHashes listed, DimensionParser.Shields shields) {
        List<Journal.Addition> shielded = new ArrayList<>();
        shields.members.forEach((member, key) -> {
            if (listed.add(member)) {
                JournalEntry entry = new JournalEntry(timing.arrival().load(), List.of(), List.of(), List.of(), true);
                shielded.add(journal.addition(new Journal.Line(member, key, 0, entry), Plan.HiddenValues.NOWHERE));
            }
        });
        journal.append(shielded).run(session);
    }

    private String aliveRows() {
        String members = "from {table} t where {isMember} and not {isInferred} and ";
        Instant time = timing.fileTime();
        if (!dimension.rules().validity().isKept() || time.isAfter(timing.highWaterMark())) {
            return dimension.sql(members + "{isCurrent}");
        }
        // Where the table holds a time less finely, a version that ends within the same step may have been alive.
        Instant stored = requireNonNull(dimension.rules().validity().end(time));
        String after = dimension.system().rowTellsOrigin() ? ">" : ">=";
        return dimension.sql(members + "{start} <= '{}' and {end} {} '{}'", time, after, stored);
    }
}
