package dev.dimload.ledger;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.RulesDigest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a load's transform made of its file.
 *
 * @param sourceRules the {@link RulesDigest#ofSource} under which it ran
 * @param keptSql a transform that reads other tables, and so must run again after an edit; empty where it is withheld
 * @param columns those of the result that the feed read
 * @param rows a digest of the result's rows in those columns, in any order
 */
public record TransformDigest(long sourceRules, @Nullable String keptSql, List<String> columns, long rows) {
    /** For a feed that has a transform, which {@code joins} other tables or not. */
    public static TransformDigest of(RowFeed feed, boolean joins, List<String> columns, long rows) {
        String sql = requireNonNull(feed.source().transform());
        String kept = feed.source().transformMayBeSecret() ? "" : sql;
        return new TransformDigest(RulesDigest.ofSource(feed, sql), joins ? kept : null, columns, rows);
    }

    /** The transform that it had, if that is still known. */
    public Optional<String> sql(RowFeed feed) {
        return Optional.ofNullable(isOfTodaysRules(feed) ? feed.source().transform() : keptSql)
                .filter(sql -> !sql.isEmpty());
    }

    public boolean readOtherTables() {
        return keptSql != null;
    }

    public boolean isOfTodaysRules(RowFeed feed) {
        return sourceRules == RulesDigest.ofSource(feed, feed.source().transform());
    }

    /** Whether nothing but the transform can have been edited since, of all that decides its result. */
    public boolean hadTodaysSettings(RowFeed feed) {
        return sourceRules == RulesDigest.ofSource(feed, sql(feed).orElse(null));
    }
}
