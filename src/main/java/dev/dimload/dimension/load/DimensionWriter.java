package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Edit;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Rules;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.BatchWrites;
import dev.dimload.load.BatchWrites.ConstraintRowLocator;
import dev.dimload.load.BatchWrites.ConstraintRowLocator.BatchRow;
import dev.dimload.load.BatchWrites.Statement;
import dev.dimload.load.Branch;
import dev.dimload.load.ParallelMap;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Applies plans: turns a batch of them into statements for the table and the journal, and re-points facts at the end. */
final class DimensionWriter {
    private final DimensionTable dimension;
    private final Rules rules;
    private final VersionStore versions;
    private final DimensionJournal journal;
    private final Repointing repointing;
    private final DimensionLookups lookups;
    private final Ledger.Ticket ticket;

    private boolean changedTable;

    DimensionWriter(
            DimensionTable dimension,
            VersionStore versions,
            DimensionJournal journal,
            Repointing repointing,
            DimensionLookups lookups,
            Ledger.Ticket ticket) {
        this.lookups = lookups;
        this.dimension = dimension;
        this.rules = dimension.rules();
        this.versions = versions;
        this.journal = journal;
        this.repointing = repointing;
        this.ticket = ticket;
    }

    BatchWrites writes(Branch branch, List<MemberChange> changes) {
        List<List<Edit>> edits = numberedAndStamped(changes);
        BatchWrites writes = new BatchWrites(new ConstraintRowLocator(
                dimension.slotNames(), () -> changes.stream().flatMap(this::sourceRows)));
        Map<Statement, List<Edit>> byStatement = new EnumMap<>(Statement.class);
        for (List<Edit> own : edits) {
            for (Edit edit : own) {
                Statement statement = requireNonNull(MemberChange.statement(branch, edit));
                byStatement.computeIfAbsent(statement, any -> new ArrayList<>()).add(edit);
            }
        }
        byStatement.forEach(
                (statement, alike) -> versions.write(alike).ifPresent(write -> writes.add(statement, write)));
        changedTable |= !byStatement.isEmpty();
        byStatement.values().forEach(lookups::note);

        // Where a new member's row says all that its first observation did, its surrogate key is record enough.
        boolean rowIsRecord = branch == Branch.NEW
                && dimension.table().owned()
                && dimension.system().rowTellsOrigin();
        List<Integer> created = new ArrayList<>();
        List<Integer> journaled = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            MemberChange change = changes.get(i);
            if (rowIsRecord
                    && change.stored().isEmpty()
                    && !change.rows().first().needsEntry()) {
                created.add(i);
            } else {
                journaled.add(i);
                if (change.mayMoveFacts()) {
                    repointing.note(change.stored(), edits.get(i), List.of());
                }
            }
        }
        List<CreatedKeys.Created> firstRows =
                ParallelMap.map(created.size(), n -> created(changes.get(created.get(n)), edits.get(created.get(n))));
        journal.created().insert(ticket.id(), firstRows).forEach(write -> writes.add(Statement.JOURNAL, write));
        if (!journaled.isEmpty()) {
            List<Journal.Addition> entries = ParallelMap.map(
                    journaled.size(), n -> entry(changes.get(journaled.get(n)), edits.get(journaled.get(n))));
            writes.add(Statement.JOURNAL, journal.journal().append(entries));
        }
        return writes;
    }

    boolean changedTable() {
        return changedTable;
    }

    /** Once all batches are written. Tells how many stored facts took another version. */
    long finish(Consumer<String> notes) {
        versions.returnSpareKeys();
        return lookups.finish(() -> repointing.afterLoad(ticket.id()), ticket, notes);
    }

    /** Each member's edits, with surrogate keys for the new rows, and with the audit columns filled. */
    private List<List<Edit>> numberedAndStamped(List<MemberChange> changes) {
        List<Version> unnumbered = new ArrayList<>();
        for (MemberChange change : changes) {
            for (Edit edit : change.plan().edits()) {
                if (edit.before() == null) {
                    unnumbered.add(edit.after());
                }
            }
        }
        Iterator<Version> inserted = versions.numberedInBatch(unnumbered).iterator();
        List<List<Edit>> all = new ArrayList<>(changes.size());
        for (MemberChange change : changes) {
            List<Edit> own = new ArrayList<>(change.plan().edits().size());
            for (Edit edit : change.plan().edits()) {
                own.add(dimension
                        .audit()
                        .stamp(edit.before() == null ? new Edit(null, inserted.next()) : edit, ticket));
            }
            all.add(own);
        }
        return all;
    }

    private Stream<BatchRow> sourceRows(MemberChange change) {
        return change.rows().rows().stream()
                .filter(row -> row.line() > 0)
                .map(row -> new BatchRow(row.line(), rules.key().show(row.values()), row.values()));
    }

    private Journal.Addition entry(MemberChange change, List<Edit> edits) {

        MemberRows member = change.rows();
        JournalEntry entry = JournalEntry.of(ticket.id(), rules, change.plan().remembered(), change.stored(), edits);
        Journal.Line line = new Journal.Line(
                member.member(), member.first().values(), member.rows().get(0).line(), entry);
        return journal.journal().addition(line, change.plan().hidden());
    }

    private CreatedKeys.Created created(MemberChange change, List<Edit> edits) {
        Version row = edits.get(0).after();
        return new CreatedKeys.Created(row.id(), change.rows().member(), CreatedKeys.digest(row, rules.fields()));
    }
}
