package dev.dimload.web;

import dev.dimload.action.status.FeedCondition;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads as bars, oldest first. A bar's height follows its rows, and its colours their outcomes. */
public record Chart(List<Bar> bars) {
    private static final int FEWEST_SLOTS = FeedCondition.RECENT_LOADS / 2;

    public static final int PITCH = 10;
    public static final int HEIGHT = 52;
    /** A few changes among a million unchanged rows must still show. */
    private static final int MIN_SEGMENT_HEIGHT = 2;

    private static final List<Outcome> BOTTOM_UP = List.of(
            Outcome.UNCHANGED,
            Outcome.NEW,
            Outcome.INFERRED,
            Outcome.TYPE2,
            Outcome.TYPE3,
            Outcome.TYPE1,
            Outcome.DELETED,
            Outcome.RETIRED,
            Outcome.FILTERED,
            Outcome.DUPLICATE,
            Outcome.REJECTED);

    public record Bar(LoadRecord load, int x, List<Segment> segments) {}

    public record Segment(String style, int y, int height) {}

    static Chart of(List<LoadRecord> newestFirst) {
        long maxRows = newestFirst.stream()
                .filter(load -> load.status() == Status.LOADED)
                .mapToLong(Chart::rows)
                .max()
                .orElse(0);
        List<Bar> bars = new ArrayList<>();
        for (int age = newestFirst.size() - 1; age >= 0; age--) {
            LoadRecord load = newestFirst.get(age);
            bars.add(new Bar(load, bars.size() * PITCH, segments(load, maxRows)));
        }
        return new Chart(bars);
    }

    /** The chart is stretched to fit, so a feed with few loads gets wider bars. */
    public int width() {
        return Math.max(bars.size(), FEWEST_SLOTS) * PITCH;
    }

    /** The styles that these charts use, for a legend. */
    public static List<String> legend(List<FeedSummary> feeds) {
        Set<String> used = feeds.stream()
                .flatMap(feed -> feed.chart().bars().stream())
                .flatMap(bar -> bar.segments().stream())
                .map(Segment::style)
                .collect(Collectors.toSet());
        return Stream.concat(
                        BOTTOM_UP.stream().map(Outcome::label),
                        Arrays.stream(Status.values()).map(Status::label))
                .filter(used::contains)
                .toList();
    }

    private static List<Segment> segments(LoadRecord load, long maxRows) {
        if (load.status() == Status.FAILED) {
            return List.of(new Segment(load.status().label(), 0, HEIGHT));
        }
        if (load.status() != Status.LOADED || rows(load) == 0) {
            return List.of(new Segment(load.status().label(), HEIGHT - 2 * MIN_SEGMENT_HEIGHT, 2 * MIN_SEGMENT_HEIGHT));
        }
        List<Outcome> present = BOTTOM_UP.stream()
                .filter(outcome -> load.counts().of(outcome) > 0)
                .toList();
        int room = HEIGHT - MIN_SEGMENT_HEIGHT * present.size();
        List<Segment> segments = new ArrayList<>();
        int top = HEIGHT;
        for (Outcome outcome : present) {
            int height = MIN_SEGMENT_HEIGHT + (int) (room * load.counts().of(outcome) / maxRows);
            top -= height;
            segments.add(new Segment(outcome.label(), top, height));
        }
        return segments;
    }

    private static long rows(LoadRecord load) {
        return BOTTOM_UP.stream().mapToLong(load.counts()::of).sum();
    }
}
