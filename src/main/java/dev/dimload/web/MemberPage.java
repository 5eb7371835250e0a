package dev.dimload.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dimload.action.status.MemberHistory;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Period;
import dev.dimload.value.MessageText;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A page of one member's versions and overwritten values, newest first.
 *
 * @param remark why there are no versions to show
 */
public record MemberPage(
        DimensionFeed feed,
        List<String> key,
        MemberHistory history,
        int page,
        @Nullable String remark) {
    private static final int SIZE = 20;

    /** {@code number} counts from the oldest version, which is 1. */
    public record Card(int number, MemberHistory.ShownVersion item, List<Value> values) {
        public Period period() {
            return item.version().period();
        }
    }

    /** {@code before} is the column's value in the previous version. */
    public record Value(
            String column,
            @Nullable String text,
            boolean changed,
            @Nullable String before) {}

    static String address(String feed, List<String> key) {
        return key.stream()
                .map(part -> "key=" + URLEncoder.encode(part, UTF_8))
                .collect(joining("&", FeedPage.address(feed) + "/member?", ""));
    }

    /** A page number out of range gives the nearest page. */
    static MemberPage of(DimensionFeed feed, List<String> key, MemberHistory history, long page) {
        int pages = (length(history) + SIZE - 1) / SIZE;
        return new MemberPage(feed, key, history, (int) Math.max(1, Math.min(pages, page)), null);
    }

    static MemberPage empty(DimensionFeed feed, List<String> key, String remark) {
        return new MemberPage(feed, key, MemberHistory.NONE, 1, remark);
    }

    public String title() {
        return key.isEmpty() ? "Find a member" : String.join(", ", key);
    }

    public List<Card> cards() {
        return onThisPage(history.versions()).mapToObj(this::card).toList();
    }

    public List<MemberHistory.ShownOverwrite> overwrites() {
        return onThisPage(history.overwrites())
                .mapToObj(history.overwrites()::get)
                .toList();
    }

    public String time(Instant time) {
        return MessageText.time(time, feed.zone());
    }

    public @Nullable String newer() {
        return page > 1 ? link(page - 1) : null;
    }

    public @Nullable String older() {
        return page * SIZE < length(history) ? link(page + 1) : null;
    }

    private static int length(MemberHistory history) {
        return Math.max(history.versions().size(), history.overwrites().size());
    }

    /** The indexes, from the last down. */
    private IntStream onThisPage(List<?> oldestFirst) {
        int newest = oldestFirst.size() - 1 - (page - 1) * SIZE;
        return IntStream.iterate(newest, index -> index >= 0, index -> index - 1)
                .limit(SIZE);
    }

    private String link(int other) {
        return address(feed.name(), key) + "&page=" + other;
    }

    private Card card(int index) {
        List<MemberHistory.ShownVersion> versions = history.versions();
        MemberHistory.ShownVersion item = versions.get(index);
        MemberHistory.ShownVersion before = IntStream.iterate(
                        index - 1, earlier -> earlier >= 0, earlier -> earlier - 1)
                .mapToObj(versions::get)
                .filter(earlier -> !earlier.version().isEmpty())
                .findFirst()
                .orElse(item);
        List<Value> values = new ArrayList<>();
        for (String column : history.columns()) {
            int place = values.size();
            boolean changed = item.changed().contains(column);
            values.add(new Value(
                    column, item.values().get(place), changed, before.values().get(place)));
        }
        return new Card(index + 1, item, values);
    }
}
