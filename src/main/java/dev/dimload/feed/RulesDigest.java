package dev.dimload.feed;

import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the settings that decide what a file's rows become, and no others, such as limits, reports and schedules. The
 * ledger stores it: if a release spells any of them otherwise, every feed looks changed until its next replay.
 */
public final class RulesDigest {
    private RulesDigest() {}

    public static long of(RowFeed feed) {
        Effective effective = feed.effective();
        Stream<String> shared = Stream.of(
                text(feed.zone(), effective.header(), effective.unit(), effective.sequence()),
                ofReading(feed.source(), feed.source().transform()),
                text(feed.columns().stream().map(RulesDigest::text).toList()),
                text(feed.lookups().stream().map(Lookup::signature).toList()));
        return Hashing.komihash5_0().hashCharsToLong(shared.collect(joining("", "", ofItsKind(feed))));
    }

    /** Of only those that decide what this transform makes of a file. */
    public static long ofSource(RowFeed feed, @Nullable String transform) {
        return Hashing.komihash5_0().hashCharsToLong(feed.zone() + ofReading(feed.source(), transform));
    }

    private static String ofReading(Source source, @Nullable String transform) {
        return text(source.text(), source.sheet(), source.fixed(), source.dateFormat(), source.decimal())
                + text(source.nulls(), source.unchanged(), source.firstYear(), transform);
    }

    private static String ofItsKind(RowFeed feed) {
        if (feed instanceof DimensionFeed dimension) {
            return text(
                    dimension.key(),
                    dimension.keyIgnoresCase(),
                    dimension.snapshot(),
                    dimension.snapshotWithin(),
                    dimension.delete());
        }
        FactFeed facts = (FactFeed) feed;
        return text(facts.mode(), facts.identity(), facts.time());
    }

    private static String text(Column column) {
        return text(
                column.name(),
                column.from(),
                column.type(),
                column.scd(),
                column.overwrite(),
                column.previous(),
                column.current());
    }

    private static String text(@Nullable Object... settings) {
        return Arrays.toString(settings);
    }
}
