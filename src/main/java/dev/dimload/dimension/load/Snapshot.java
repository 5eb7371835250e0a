package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.Limit;
import dev.dimload.history.Coverage;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Observation;
import dev.dimload.history.Outcome;
import dev.dimload.history.Plan;
import dev.dimload.history.Values;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Journal;
import dev.dimload.load.Load;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** A file that lists every member: finds the ones that it lacks, and brakes where they are too many. */
final class Snapshot {
    /** So few may go whatever share of the members they are. */
    private static final int ALWAYS_ALLOWED = 10;

    private final Pass pass;
    private final Load load;
    private final DimensionParser parser;
    private final long alive;
    private final boolean lostRowsBeforeParsing;

    /** How many members an earlier snapshot of the same time left alive; 0 where there is none. */
    private final long listedForThisTime;

    private long unlisted;

    /** Make it before any row is written. */
    Snapshot(Pass pass, DimensionParser parser) {
        this.pass = pass;
        this.load = pass.load();
        this.parser = parser;
        Instant last = load.state().map(FeedState::lastSnapshot).orElse(Instant.MIN);
        if (pass.timing().rowsCarryTimes() && pass.timing().fileTime().isBefore(last)) {
            throw new Refusal(
                    "snapshots whose rows carry their own times must come in order, but this one is of %s, after one of %s; undo the later ones first"
                            .formatted(pass.timing().fileTime(), last));
        }
        this.alive = load.session().number("select count(*) " + aliveRows());
        this.listedForThisTime =
                pass.memory().sightings().hasSnapshotAt(pass.timing().fileTime())
                        ? load.session()
                                .number("select count(*) from (select distinct "
                                        + pass.dimension().key().comparable() + " " + aliveRows() + ") members")
                        : 0;
        this.lostRowsBeforeParsing = load.tally().of(Outcome.REJECTED) > 0;
    }

    boolean listsEveryone() {
        return !parser.shields().everyone && !lostRowsBeforeParsing;
    }

    /** The members alive at the file's time that it does not list, once all of it has been read. */
    Iterator<Chunk> unlisted() {
        if (load.tally().read() == 0 && !load.delivery().options().force()) {
            throw new Refusal(
                    "the snapshot has no rows, so the max_deletes brake stops it; if every member is really gone, load it with --force");
        }
        if (!listsEveryone()) {
            load.note("a rejected row's key is unreadable, so it shields every member: this snapshot retires nobody");
            return Collections.emptyIterator();
        }
        rememberShields();
        if (alive == 0) {
            return Collections.emptyIterator();
        }
        List<TableColumn> key = pass.dimension().key().columns();
        Iterator<Values> stored = load.session()
                .cursor(
                        "select " + Sql.list(key, TableColumn::text) + " " + aliveRows(),
                        row -> new Values(Results.cells(row, key.size())));
        return new LazyIterator<>(() -> {
            Chunk chunk = new Chunk();
            while (!chunk.isFull() && stored.hasNext()) {
                Values values = stored.next();
                long member = pass.memory().journal().member(values);
                if (parser.listed().add(member)) {
                    unlisted++;
                    Observation gone = new Observation(
                            pass.timing().fileTime(),
                            Observation.Kind.UNLISTED,
                            values,
                            Coverage.WHOLE,
                            pass.timing().arrival());
                    chunk.members().add(new MemberRows(member, List.of(new Row(0, gone, null))));
                }
            }
            return chunk.unlessEmpty();
        });
    }

    void brake() {
        if (listedForThisTime > 0
                && unlisted >= listedForThisTime
                && !load.delivery().options().force()) {
            throw new Refusal("it shares no member with the snapshot that was loaded for the same time, "
                    + pass.timing().fileTime()
                    + ", so it may be another part of that one, and would erase it. Join the parts into one file and send that;"
                    + " if this one really replaces the other, load it with --force");
        }
        long retired = load.tally().of(Outcome.RETIRED);
        Limit limit = pass.dimension().feed().maxDeletes();
        boolean few = limit.percent() && retired <= ALWAYS_ALLOWED;
        if (!few
                && !limit.allows(retired, Math.max(alive, retired))
                && !load.delivery().options().force()) {
            throw new Refusal(String.format(
                    Locale.ROOT,
                    "the snapshot would retire %,d of %,d members, more than max_deletes (%s) allows. "
                            + "If the file is cut off, send it again; if they are really gone, load it with --force",
                    retired,
                    alive,
                    limit));
        }
    }

    /** A late row must know that this snapshot said nothing of these members. */
    private void rememberShields() {
        List<Journal.Addition> shielded = new ArrayList<>();
        parser.shields().members.forEach((member, key) -> {
            if (parser.listed().add(member)) {
                JournalEntry entry = new JournalEntry(load.id(), List.of(), List.of(), List.of(), true);
                shielded.add(pass.memory()
                        .journal()
                        .addition(member, new Journal.Line(key, 0, entry), Plan.HiddenValues.NOWHERE));
            }
        });
        pass.memory().journal().append(shielded).run(load.session());
    }

    private String aliveRows() {
        DimensionTable dimension = pass.dimension();
        VersionColumns system = dimension.system();
        Instant time = pass.timing().fileTime();
        String alive = system.isCurrent();
        if (dimension.rules().validity().isKept() && !time.isAfter(pass.highWaterMark())) {
            // Where the table holds a time less finely, a version that ends within the same step may have been alive.
            Instant stored = requireNonNull(dimension.rules().validity().end(time));
            alive = "%s <= '%s' and %s %s '%s'"
                    .formatted(system.start(), time, system.end(), system.rowTellsOrigin() ? ">" : ">=", stored);
        }
        return "from %s t where %s and not %s and %s"
                .formatted(dimension.table().sql(), dimension.isMember(), system.isInferred(), alive);
    }
}
