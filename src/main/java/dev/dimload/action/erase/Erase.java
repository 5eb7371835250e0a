package dev.dimload.action.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.FormerKeyErasures;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.Values;
import dev.dimload.inbox.Archive;
import dev.dimload.ledger.Erasures;
import dev.dimload.ledger.Erasures.Erasure;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Repairs;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Blanks members' columns in their table and wherever else dimload keeps them. The inputs go last, since a run after a
 * crash learns from them which values to look for.
 */
public final class Erase {
    private final KeptInputs inputs;
    private final Session session;
    private final DimensionTable dimension;
    private final Erasures erasures;
    private final List<Erasure> earlier;

    /** A sentence for each member, and one for each file in which values may remain. */
    public record Result(List<String> summaries, List<String> unclean) {}

    private Erase(KeptInputs inputs, DimensionFeed feed) {
        this.inputs = inputs;
        this.session = inputs.session();
        this.erasures = new Erasures(session, feed.name());
        this.dimension = ErasedColumns.bind(session, feed);
        this.earlier = erasures.all();
    }

    /** All of them or none, with one pass over the kept files. No columns mean all but the key. */
    public static Result members(
            KeptInputs inputs, Feeds feeds, DimensionFeed feed, List<List<String>> keys, List<String> columns) {
        new InputKeeper(inputs).archiveCopies();
        return new Erase(inputs, feed).erase(feeds, keys, columns);
    }

    /** Lets later files bring the member's values again. What is erased stays so. */
    public static String lift(KeptInputs inputs, DimensionFeed feed, List<String> given) {
        Erase erase = new Erase(inputs, feed);
        Values key = erase.dimension.typedKey(erase.session, given);
        return erase.lift(
                erase.inForce(key).orElseThrow(() -> erase.dimension.refusal(key, "it has no erasure to lift")),
                erase.name(key));
    }

    /** The same for keys from before the feed's key had other columns. Nothing is lifted unless all are such keys. */
    public static List<String> liftUnderFormerKey(KeptInputs inputs, DimensionFeed feed, List<String> given) {
        Erase erase = new Erase(inputs, feed);
        return new FormerKeyErasures(erase.session, feed)
                .named(given).stream()
                        .map(erasure -> erase.lift(erasure, "former key " + MessageText.list(erasure.keyParts())))
                        .toList();
    }

    private String lift(Erasure erasure, String name) {
        erasures.lift(erasure);
        String summary = name + ": later files may bring its values again";
        new Repairs(session).insert(dimension.feed().name(), Repairs.Action.LIFT, summary);
        session.commit();
        return summary;
    }

    private Result erase(Feeds feeds, List<List<String>> keys, List<String> columns) {
        checkKeyIsAsLoaded();
        List<String> names = new ErasedColumns(session, dimension).of(columns);
        Map<Values, Erasure> byKey = new LinkedHashMap<>();
        for (List<String> given : keys) {
            Values key = typedKey(given);
            byKey.putIfAbsent(dimension.rules().key().of(key), erasure(key, names));
        }
        ErasedMembers members = new ErasedMembers(dimension, List.copyOf(byKey.values()), 0);
        ErasureSearch search = new ErasureSearch(dimension, members);
        ErasedText text = search.text();
        for (ErasedMembers.Erased member : members.inForce()) {
            new MemberEraser(session, dimension, member).values().forEach(value -> text.addValue(member, value));
        }
        session.commit();
        InputScanner scanner = new InputScanner(inputs, search);
        List<InputScan> scans =
                inputs.inbox().archivedFiles().stream().map(scanner::scan).toList();

        List<String> summaries = eraseStored(feeds, byKey, members, scans);
        List<UncleanFile> unclean = new ArrayList<>(new TextScrubber(inputs, text).ofAllLoads(scans));
        new Inputs(session).withholdTransforms(dimension.feed().name());
        session.commit();

        unclean.addAll(scrubInputs(new InputScrubber(scanner), scans));
        return new Result(
                summaries,
                unclean.stream().map(file -> file.withAdvice(inputs.inbox())).toList());
    }

    /** Blanks the table and the journal, and enters each erasure. */
    private List<String> eraseStored(
            Feeds feeds, Map<Values, Erasure> byKey, ErasedMembers members, List<InputScan> scans) {
        new StarSchema(session, feeds).lockDimension(dimension.feed());
        Map<Values, Long> filesByMember = scans.stream()
                .flatMap(scan -> scan.edits().members().stream())
                .collect(groupingBy(key -> key, counting()));
        List<Edit> edits = new ArrayList<>();
        List<String> summaries = new ArrayList<>();
        byKey.forEach((folded, erasure) -> {
            ErasedMembers.Erased member = requireNonNull(members.find(folded));
            Values key = member.key();
            MemberEraser.Result stored = new MemberEraser(session, dimension, member).erase();
            if (!stored.wasKnown()
                    && erasuresOf(key).isEmpty()
                    && scans.stream().noneMatch(scan -> scan.members().contains(key))) {
                throw dimension.refusal(key, "no such member is in the table or in a kept file, so nothing was erased");
            }
            edits.addAll(stored.edits());
            summaries.add(enter(key, erasure, stored, filesByMember.getOrDefault(key, 0L)));
        });
        if (!edits.isEmpty()) {
            MemberEraser.apply(session, feeds, dimension, edits);
        }
        new FormerValues(session, dimension.feed().name()).reconcile(dimension.table());
        return summaries;
    }

    private String enter(Values key, Erasure erasure, MemberEraser.Result stored, long files) {
        Set<Instant> starts = new HashSet<>(erasure.starts());
        starts.addAll(stored.starts());
        erasures.insert(new Erasure(erasure.key(), erasure.columns(), starts, null));
        String summary = name(key) + ": "
                + MessageText.line(new ErasedColumns(session, dimension).describe(erasure.columns()))
                + " in " + MessageText.count(stored.versions(), "version") + " and "
                + MessageText.count(files, "kept file")
                + (stored.otherColumns().isEmpty()
                        ? ""
                        : "; the feed does not name " + MessageText.list(stored.otherColumns())
                                + ", so blank what is personal there yourself");
        new Repairs(session).insert(dimension.feed().name(), Repairs.Action.ERASE, summary);
        return summary;
    }

    private Values typedKey(List<String> given) {
        Values key = dimension.typedKey(session, given);
        if (Arrays.asList(key.array()).contains(null)) {
            throw new WrongSetup("a part of the key is empty");
        }
        return key;
    }

    private List<UncleanFile> scrubInputs(InputScrubber scrubber, List<InputScan> scans) {
        List<UncleanFile> unclean = new ArrayList<>();
        for (InputScan scan : scans) {
            Optional<LoadRecord> load = Archive.loadOf(
                    new Ledger(session), dimension.feed().name(), scan.source().name());
            session.commit();
            scrubber.apply(scan, load).ifPresent(why -> unclean.add(new UncleanFile(scan.file(), why)));
        }
        String misplaced = "it has files from before the feed was renamed, which belong in "
                + inputs.inbox().folder();
        inputs.formerInboxes().forEach(folder -> unclean.add(new UncleanFile(folder, misplaced)));
        return unclean;
    }

    /** The ledger files a member's values under its key, so they would not be found under another. */
    private void checkKeyIsAsLoaded() {
        DimensionFeed feed = dimension.feed();
        new FormerKeyErasures(session, feed).checkNone();
        new FeedStates(session, feed.name())
                .latest()
                .ifPresent(state -> state.checkKey(feed.name(), feed.table(), feed.key()));
    }

    /** An erasure that is in force only ever grows. */
    private Erasure erasure(Values typed, List<String> columns) {
        Map<String, String> key = new LinkedHashMap<>();
        for (Field field : dimension.rules().key().fields()) {
            key.put(field.name(), requireNonNull(typed.get(field.slot())));
        }
        return inForce(typed)
                .map(old -> new Erasure(old.key(), ErasedColumns.union(old.columns(), columns), old.starts(), null))
                .orElse(new Erasure(key, columns, Set.of(), null));
    }

    private Optional<Erasure> inForce(Values key) {
        return erasuresOf(key).stream().filter(erasure -> !erasure.isLifted()).findFirst();
    }

    private List<Erasure> erasuresOf(Values key) {
        return earlier.stream()
                .filter(erasure -> ErasedMembers.isOf(dimension, erasure, key))
                .toList();
    }

    private String name(Values key) {
        return "key " + MessageText.value(dimension.rules().key().show(key));
    }
}
