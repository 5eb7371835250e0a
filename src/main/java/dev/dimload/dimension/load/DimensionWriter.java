package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.Repointing;
import dev.dimload.history.Edit;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Rules;
import dev.dimload.history.UndoRecord;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.Journal;
import dev.dimload.load.Batch;
import dev.dimload.load.ConstraintRowLocator;
import dev.dimload.load.ParallelMap;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gathers each branch's changes, and turns a full batch into statements for the table and the journal. */
final class DimensionWriter {
    private final Pass pass;
    private final Rules rules;
    private final Repointing repointing;
    private final Map<Branch, Batch<Change>> batches = new EnumMap<>(Branch.class);
    private final List<CreatedKeys.Range> created = new ArrayList<>();
    private final boolean rowTellsOrigin;
    private boolean changedTable;

    DimensionWriter(Pass pass, Repointing repointing) {
        this.pass = pass;
        this.rules = pass.dimension().rules();
        this.repointing = repointing;
        this.rowTellsOrigin =
                pass.dimension().table().owned() && pass.dimension().system().rowTellsOrigin();
    }

    List<Write> add(Group group) {
        Batch<Change> batch = batches.computeIfAbsent(group.branch(), any -> new Batch<>());
        for (Change change : group.changes()) {
            if (!change.plan().remembered().isEmpty()) {
                batch.add(change, group.memoryPerMember());
            }
        }
        List<Change> full = batch.release(group.isLast());
        return full.isEmpty() ? List.of() : writes(full, group.branch());
    }

    List<Group> lastGroups() {
        return batches.keySet().stream()
                .map(branch -> new Group(branch, 0, true))
                .toList();
    }

    List<CreatedKeys.Range> created() {
        return created;
    }

    boolean changedTable() {
        return changedTable;
    }

    private List<Write> writes(List<Change> changes, Branch branch) {
        List<Version> unnumbered = new ArrayList<>();
        for (Change change : changes) {
            for (Edit edit : change.plan().edits()) {
                if (edit.before() == null) {
                    unnumbered.add(edit.after());
                }
            }
        }
        Iterator<Version> inserted = pass.versions().numbered(unnumbered).iterator();
        List<Edit> edits = new ArrayList<>();
        List<Supplier<Journal.Addition>> entries = new ArrayList<>();
        List<Version> createdRows = new ArrayList<>();
        for (Change change : changes) {
            int first = edits.size();
            for (Edit edit : change.plan().edits()) {
                Edit numbered = edit.before() == null ? new Edit(null, inserted.next()) : edit;
                edits.add(new Edit(
                        edit.before(),
                        pass.dimension().audit().stamp(numbered, pass.load().ticket())));
            }
            if (branch == Branch.NEW && rowTellsOrigin && change.stored().isEmpty()) {
                createdRows.add(edits.get(first).after());
            } else {
                List<Edit> own = List.copyOf(edits.subList(first, edits.size()));
                entries.add(() -> entry(change, own));
                // A member deleted on the day of its only version has an empty interval under date validity, and its
                // facts stay on it.
                if (branch != Branch.DELETED
                        || VersionSelector.candidates(change.stored()).size() > 1) {
                    repointing.note(change.stored(), own, List.of());
                }
            }
        }
        List<Long> digests =
                ParallelMap.map(createdRows.size(), i -> CreatedKeys.digest(createdRows.get(i), rules.fields()));
        for (int i = 0; i < digests.size(); i++) {
            noteCreated(createdRows.get(i).id(), digests.get(i));
        }
        pass.load()
                .writing(new ConstraintRowLocator(
                        pass.dimension().slotNames(), () -> changes.stream().flatMap(this::suspects)));
        changedTable |= !edits.isEmpty();
        List<Write> writes = new ArrayList<>(pass.versions().writes(edits));
        if (!entries.isEmpty()) {
            writes.add(pass.memory()
                    .journal()
                    .append(ParallelMap.map(entries.size(), i -> entries.get(i).get())));
        }
        return writes;
    }

    private Stream<ConstraintRowLocator.Suspect> suspects(Change change) {
        return change.incoming().rows().stream()
                .filter(row -> row.line() > 0)
                .map(row -> new ConstraintRowLocator.Suspect(
                        row.line(),
                        rules.key().show(row.observation().values()),
                        row.observation().values()));
    }

    private Journal.Addition entry(Change change, List<Edit> edits) {
        List<UndoRecord> traces = new ArrayList<>(edits.size());
        edits.forEach(edit -> traces.add(UndoRecord.of(rules, edit)));
        MemberRows incoming = change.incoming();
        JournalEntry entry =
                new JournalEntry(pass.load().id(), rules.fields(), change.plan().remembered(), traces, false);
        return pass.memory()
                .journal()
                .addition(
                        incoming.member(),
                        new Journal.Line(
                                incoming.first().values(),
                                incoming.rows().get(0).line(),
                                entry),
                        change.plan().hidden());
    }

    private void noteCreated(long id, long digest) {
        int last = created.size() - 1;
        if (last >= 0 && created.get(last).last() == id - 1) {
            CreatedKeys.Range range = created.get(last);
            created.set(
                    last,
                    new CreatedKeys.Range(range.first(), id, range.load(), requireNonNull(range.digest()) + digest));
        } else {
            created.add(new CreatedKeys.Range(id, id, pass.load().id(), digest));
        }
    }
}
