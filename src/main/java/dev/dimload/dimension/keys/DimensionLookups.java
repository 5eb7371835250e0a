package dev.dimload.dimension.keys;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.TableName;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.Version;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.KnownTables;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Keeps a dimension's own lookup columns right while its rows change. They are filled once all rows are written, so a
 * hierarchy loads in any order. When what they point at changes, {@link Repointing} moves them as it moves facts.
 */
public final class DimensionLookups {
    private static final int LISTED = 1000;
    private static final String BETWEEN_LOOKUPS = "; ";

    private final Session session;
    private final Feeds feeds;
    private final DimensionTable dimension;
    private final String name;
    private final List<Lookup> ofItself;
    private final List<Field> keyFields;
    private final SurrogateKeys changed = new SurrogateKeys();
    private final SurrogateKeys onlyRedated = new SurrogateKeys();
    private final SurrogateKeys removed = new SurrogateKeys();
    private final SurrogateKeys reverted = new SurrogateKeys();
    private final Set<String> editedByHand = new LinkedHashSet<>();
    private final Set<String> changedTables = new LinkedHashSet<>();
    private boolean all;
    private long resolved;

    public DimensionLookups(Session session, Feeds feeds, DimensionTable dimension) {
        this.session = session;
        this.feeds = feeds;
        this.dimension = dimension;
        this.name = dimension.feed().name();
        this.ofItself = dimension.lookups().stream()
                .filter(lookup -> lookup.looksIn(dimension.feed()))
                .toList();
        this.keyFields = dimension.lookups().stream()
                .flatMap(lookup -> dimension.keyFieldsOf(lookup).stream())
                .toList();
    }

    public void note(List<Edit> edits) {
        edits.stream()
                .filter(edit -> edit.before() != null && edit.after().inferred())
                .forEach(edit -> reverted.add(edit.after().id()));
        if (!keyFields.isEmpty()) {
            for (Edit edit : edits) {
                Version before = edit.before();
                Version after = edit.after();
                if (before == null || looksUpAnother(before, after)) {
                    changed.add(after.id());
                } else if (!before.period().start().equals(after.period().start())) {
                    changed.add(after.id());
                    onlyRedated.add(after.id());
                }
            }
        }
    }

    /** For rows that are about to be removed. */
    public void noteRemoved(LongStream ids) {
        ids.forEach(removed::add);
    }

    public void noteAll() {
        all = true;
    }

    /** How many keys {@link #finish} wrote. */
    public long resolved() {
        return resolved;
    }

    /** After {@link #noteAll}: the members in which {@link #finish} overwrote a key that no load could have put there. */
    public List<String> editedByHand() {
        return List.copyOf(editedByHand);
    }

    /** After {@link #noteAll}: the tables that no feed loads, and that gave another key than a row had from them. */
    public List<String> changedTables() {
        return List.copyOf(changedTables);
    }

    /** Once the rows are written. {@code repointFacts} runs in its turn. Tells how many facts and rows were re-pointed. */
    public long finish(LongSupplier repointFacts, Ledger.Ticket ticket, Consumer<String> notes) {
        Optional<String> formerDefinition = enterDefinition();
        boolean redefined = formerDefinition.isPresent();
        // A row that is going may stay as a placeholder, which has no lookups.
        changed.addAll(removed);
        SurrogateKeys formerParents = releaseParents(redefined);
        UnknownLookups unknown = new UnknownLookups(session, feeds, name, removed, reverted);
        long repointed = repointFacts.getAsLong() + unknown.lookUpAgain(() -> ownMembers(ticket, note -> {}));
        open(ticket, notes).forEach(lookup -> fill(lookup, formerDefinition, notes));
        formerParents.forEachChunk(new UnusedPlaceholders(session, dimension)::remove);
        return repointed;
    }

    private boolean looksUpAnother(Version before, Version after) {
        return before.inferred() != after.inferred()
                || before.isEmpty() != after.isEmpty()
                || keyFields.stream().anyMatch(field -> !field.same(before.values(), after.values()));
    }

    /** Gives the lookups that the rows were last looked up by, if they are others than today's. */
    private Optional<String> enterDefinition() {
        String definition = dimension.lookups().stream().map(this::definitionOf).collect(joining(BETWEEN_LOOKUPS));
        Optional<String> former = new KnownTables(session).changeLookups(name, definition);
        if (former.isEmpty()) {
            return former;
        }
        new FactLinks(session).forget(name);
        List<String> columns = dimension.lookups().stream().map(Lookup::column).toList();
        new FeedStates(session, name)
                .insertLookupColumns(TableColumn.names(dimension.table().require(columns)));
        return former;
    }

    private String definitionOf(Lookup lookup) {
        return lookup.signature() + " in " + tableOf(lookup);
    }

    private TableName tableOf(Lookup lookup) {
        return lookup.target() instanceof Lookup.OfFeed target
                ? feeds.named(target.feed()).table()
                : ((Lookup.OfTable) lookup.target()).table();
    }

    /** A row that is going or changing must not keep its old parent in the table as a placeholder. Gives those parents. */
    private SurrogateKeys releaseParents(boolean redefined) {
        SurrogateKeys parents = new SurrogateKeys();
        for (Lookup lookup : ofItself) {
            HeldKeys held = new HeldKeys(session, dimension, lookup);
            parents.addAll(held.targetsOf(rowsToLookUp(lookup, redefined)));
            held.clear(changed);
        }
        return parents;
    }

    private SurrogateKeys rowsToLookUp(Lookup lookup, boolean everyRow) {
        return everyRow
                ? new HeldKeys(session, dimension, lookup)
                        .rowsThatCanBeLookedUp()
                        .addAll(changed)
                : changed;
    }

    private void fill(OpenLookup lookup, Optional<String> formerDefinition, Consumer<String> notes) {
        boolean redefined = formerDefinition.isPresent();
        boolean isNew = redefined
                && !List.of(formerDefinition.get().split(BETWEEN_LOOKUPS)).contains(definitionOf(lookup.lookup()));
        LookupColumn column = new LookupColumn(session, dimension, lookup);
        resolved += column.resolve(rowsToLookUp(lookup.lookup(), all || redefined), overwritten -> {
            long id = overwritten.id();
            if (isNew || (changed.contains(id) && !onlyRedated.contains(id))) {
                return;
            }
            if (lookup.lookup().target() instanceof Lookup.OfTable) {
                changedTables.add(lookup.target().name());
            } else if (!redefined && !changed.contains(id) && editedByHand.size() < LISTED) {
                // Re-pointing has kept such a column right in the rows that did not change.
                editedByHand.add(dimension.rules().key().show(overwritten.values()));
            }
        });
        column.finish(notes);
    }

    private List<OpenLookup> open(Ledger.Ticket ticket, Consumer<String> notes) {
        List<Lookup> ofOthers = new ArrayList<>(dimension.lookups());
        ofOthers.removeAll(ofItself);
        return Stream.concat(
                        OpenLookup.of(session, feeds, dimension.feed(), ofOthers, ticket, notes).stream(),
                        ofItself.stream()
                                .map(lookup ->
                                        new OpenLookup(session, dimension.feed(), lookup, ownMembers(ticket, notes))))
                .toList();
    }

    /** The table is read again, since the load may have indexed it meanwhile. */
    private SurrogateKeyResolver ownMembers(Ledger.Ticket ticket, Consumer<String> notes) {
        DimensionTable now = DimensionBinder.of(session, dimension.feed(), Catalog.reread(session, dimension.table()));
        return new DimensionKeyResolver(session, now, ticket, notes);
    }
}
