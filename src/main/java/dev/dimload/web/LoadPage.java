package dev.dimload.web;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.SampledChange;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What did this file do?
 *
 * @param feed null once its feed file is gone
 */
public record LoadPage(
        LoadRecord load, @Nullable Feed feed, Failure aftermath, List<Report> reports, List<SampledChange> sample) {

    static LoadPage read(Site site, Request request) {
        LoadRecord load = site.load(request.loadId());
        return site.read(session -> new LoadPage(
                load,
                site.feeds().find(load.receipt().feed()).orElse(null),
                Failure.read(new LoadPages(session), load),
                Report.of(site, load),
                new Ledger(session).sample(load.id())));
    }

    public List<Outcome> outcomes() {
        return Arrays.stream(Outcome.values())
                .filter(outcome -> load.counts().of(outcome) > 0)
                .toList();
    }

    /** Without those that give a report's path, since the page links to the reports. */
    public List<String> notes() {
        return load.notes().stream()
                .filter(note -> !note.startsWith("report: "))
                .map(Words::sentence)
                .toList();
    }

    /** Null for a fact, and where the sample's spelling of the key does not give its parts back. */
    public @Nullable String memberLink(SampledChange change) {
        if (!(feed instanceof DimensionFeed dimension) || change.key().endsWith("...")) {
            return null;
        }
        List<String> key = dimension.key().size() == 1
                ? List.of(change.key())
                : List.of(change.key().split(", ", -1));
        return key.size() == dimension.key().size() ? Links.member(dimension.name(), key) : null;
    }
}
