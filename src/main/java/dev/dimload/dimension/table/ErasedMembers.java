package dev.dimload.dimension.table;

import static java.util.stream.Collectors.groupingBy;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Attribute;
import dev.dimload.history.Blanking;
import dev.dimload.history.Field;
import dev.dimload.history.Key;
import dev.dimload.history.Scd;
import dev.dimload.history.Values;
import dev.dimload.ledger.Erasures;
import dev.dimload.ledger.Erasures.Erasure;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dimension's erasures, in the slots of its table. */
public final class ErasedMembers {
    private final DimensionFeed feed;
    private final Key key;

    private final Map<Values, Erased> byKey = new HashMap<>();

    /**
     * One member's.
     *
     * @param key as the table spells it
     * @param blanking blanks nothing for a load that came after its erasures were lifted
     * @param starts when its versions begin whatever their values
     */
    public record Erased(Values key, Blanking blanking, Set<Instant> starts, boolean coversAll) {
        public boolean isInForce() {
            return !blanking.blanks().isEmpty();
        }
    }

    /** As they are for this load, or with 0 for one that is yet to come. */
    public ErasedMembers(DimensionTable dimension, List<Erasure> erasures, long load) {
        this(dimension);
        erasures.stream()
                .filter(this::fitsKey)
                .collect(groupingBy(erasure -> key.of(memberOf(erasure))))
                .forEach((folded, own) -> byKey.put(folded, erased(dimension, memberOf(own.get(0)), own, load)));
    }

    private ErasedMembers(DimensionTable dimension) {
        feed = dimension.feed();
        key = dimension.rules().key();
    }

    /** Whether it is this member's, even where it conflicts with today's feed and so must be lifted. */
    public static boolean isOf(DimensionTable dimension, Erasure erasure, Values member) {
        ErasedMembers none = new ErasedMembers(dimension);
        return none.fitsKey(erasure) && none.key.of(none.memberOf(erasure)).equals(none.key.of(member));
    }

    public static ErasedMembers of(Session session, DimensionTable dimension, long load) {
        return new ErasedMembers(
                dimension, new Erasures(session, dimension.feed().name()).all(), load);
    }

    /** For a row whose first values are its key. */
    public @Nullable Erased find(Values row) {
        return byKey.isEmpty() ? null : byKey.get(key.of(row));
    }

    /** For a key as a message or a report shows a file's. */
    public @Nullable Erased findShown(String shown) {
        List<String> parts = List.of(shown.split(", ", key.fields().size()));
        return parts.size() == key.fields().size()
                ? find(typed(parts, feed.settings().notation(false)))
                : null;
    }

    public List<Erased> inForce() {
        return byKey.values().stream().filter(Erased::isInForce).toList();
    }

    private boolean fitsKey(Erasure erasure) {
        return erasure.keyIn(feed.key()).isPresent();
    }

    /** The key's type may have changed since, as from the text 007 to the number 7. */
    private Values memberOf(Erasure erasure) {
        return typed(erasure.keyIn(feed.key()).orElseThrow(), Notation.plain(feed.zone()));
    }

    /** A part that is no value of its type stays as it is. */
    private Values typed(List<String> written, Notation notation) {
        @Nullable String[] parts = written.toArray(String[]::new);
        for (Field field : key.fields()) {
            try {
                parts[field.slot()] = notation.read(parts[field.slot()], field.type());
            } catch (BadValue untyped) {
                // Then it is the key of no member that can be loaded.
            }
        }
        return new Values(parts);
    }

    /** A member has several erasures where it was erased again after one was lifted. */
    private static Erased erased(DimensionTable dimension, Values key, List<Erasure> erasures, long load) {
        List<Attribute> blanked = new ArrayList<>();
        Set<Instant> starts = new HashSet<>();
        boolean coversAll = false;
        for (Erasure erasure :
                erasures.stream().filter(any -> any.holdsFor(load)).toList()) {
            List<Attribute> own = dimension.rules().attributes().stream()
                    .filter(attribute -> isErased(dimension, attribute.field(), erasure))
                    .toList();
            if (own.stream().anyMatch(attribute -> attribute.scd().startsVersions())) {
                starts.addAll(erasure.starts());
            }
            blanked.addAll(own);
            coversAll |= erasure.columns().isEmpty();
        }
        return new Erased(key, blanking(dimension, blanked), starts, coversAll);
    }

    /** Like the key, the columns of {@code snapshot_within} stay. Without them no snapshot could retire the member. */
    private static boolean isErased(DimensionTable dimension, Field field, Erasure erasure) {
        boolean named = erasure.columns().contains(field.name());
        if (!dimension.rules().part().fields().contains(field)) {
            return named || erasure.columns().isEmpty();
        }
        if (named && !erasure.isLifted()) {
            throw new WrongSetup(
                    "%s.yaml: %s cannot be both erased and in snapshot_within, which needs it to tell whether a snapshot retires the member; leave it out of one of the two",
                    dimension.feed().name(), field.name());
        }
        return false;
    }

    /** A column that may not be null takes its placeholder. */
    private static Blanking blanking(DimensionTable dimension, List<Attribute> erased) {
        Map<Integer, @Nullable String> blanks = new HashMap<>();
        for (Attribute attribute : erased) {
            String blank = dimension.slots().get(attribute.slot()).notNull()
                    ? dimension.placeholder(attribute.slot(), "an erased member needs a value")
                    : null;
            blanks.put(attribute.slot(), blank);
            // A previous value exists only after a change, and a current one is the column's own.
            attribute
                    .derived()
                    .forEach(field -> blanks.put(field.slot(), attribute.scd() == Scd.TYPE_6 ? blank : null));
        }
        return new Blanking(blanks);
    }
}
