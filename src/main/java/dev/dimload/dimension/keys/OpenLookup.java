package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A lookup of a fact or a dimension, with the resolver of what it looks in. It counts the stand-ins that rows took. */
public final class OpenLookup {
    private final Lookup lookup;
    private final SurrogateKeyResolver target;
    private final OwnPlaceholders placeholders;
    private long inferred;
    private long unknown;

    OpenLookup(Session session, RowFeed feed, Lookup lookup, SurrogateKeyResolver target) {
        this.lookup = lookup;
        this.target = target;
        this.placeholders = new OwnPlaceholders(session, feed, target.name());
    }

    /** Creates the dimensions and fills the calendars that are not there yet. Lookups in one table share its resolver. */
    public static List<OpenLookup> of(
            Session session,
            Feeds feeds,
            RowFeed feed,
            List<Lookup> lookups,
            Ledger.Ticket ticket,
            Consumer<String> notes) {
        Function<Lookup.Target, SurrogateKeyResolver> open = target -> {
            if (target instanceof Lookup.OfTable table) {
                return new TableKeyResolver(session, feed.name(), table, (found, answers) -> {
                    // A dimension's rows have their business keys, which a replay looks up again.
                    if (feed instanceof FactFeed) {
                        new LookupAnswers(session).insert(ticket.id(), found, answers);
                    }
                });
            }
            Feed other = feeds.named(((Lookup.OfFeed) target).feed());
            if (other instanceof DimensionFeed dimension) {
                return DimensionKeyResolver.open(session, dimension, ticket, notes);
            }
            CalendarTable calendar = CalendarTable.open(session, (CalendarFeed) other, notes);
            calendar.fill();
            return calendar;
        };
        Map<Lookup.Target, SurrogateKeyResolver> opened = new HashMap<>();
        return lookups.stream()
                .map(lookup -> new OpenLookup(session, feed, lookup, opened.computeIfAbsent(lookup.target(), open)))
                .toList();
    }

    public Lookup lookup() {
        return lookup;
    }

    public SurrogateKeyResolver target() {
        return target;
    }

    /** For each key, the versions that a row can take; none for a key that is missing. */
    public List<List<Version>> find(List<Values> keys) {
        return placeholders.usable(target.find(keys));
    }

    /** Whether this key, if it is missing, gets a placeholder. */
    public boolean infers(@Nullable Values key) {
        return key != null && lookup.missing() == Lookup.Missing.INFER;
    }

    /** Whether a key that is missing or empty can make its row a bad one. */
    boolean mayRefuse() {
        return !allowsStandIns() || (lookup.missing() == Lookup.Missing.INFER && !target.canInfer());
    }

    /** Why no stand-in may serve for a key that is missing or empty, as the end of a sentence about it. */
    public @Nullable String obstacle(@Nullable Values key) {
        if (!allowsStandIns()) {
            return key == null
                    ? "is empty, but the lookup in " + target.name() + " needs a key"
                    : "is not in " + target.name() + "; add it there first";
        }
        return infers(key) && !target.canInfer()
                ? "is not in " + target.name()
                        + ", whose table has no inferred flag for a placeholder; load it first, or set missing: unknown"
                : null;
    }

    /** For a row that keeps the version that it has. */
    void keep(Version held) {
        placeholders.note(held);
    }

    public void count(Version taken) {
        placeholders.note(taken);
        inferred += taken.inferred() ? 1 : 0;
        unknown += taken.id() == VersionColumns.UNKNOWN ? 1 : 0;
    }

    /** Once the rows are written. */
    public void finish(Consumer<String> notes) {
        target.finish();
        placeholders.save();
        if (inferred + unknown > 0) {
            notes.accept("%s: %s took an inferred member and %s the unknown member of %s"
                    .formatted(
                            lookup.column(), MessageText.number(inferred), MessageText.number(unknown), target.name()));
        }
    }

    private boolean allowsStandIns() {
        return lookup.missing() != Lookup.Missing.REJECT
                && !(target instanceof TableKeyResolver table && !table.provideUnknown());
    }
}
