package dev.dimload.web;

import dev.dimload.action.status.CalendarDays;
import dev.dimload.action.status.Concern;
import dev.dimload.feed.CalendarFeed;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;

/** A calendar feed's range, and whether its table is filled. */
public record CalendarPage(CalendarFeed feed, CalendarDays days, List<Concern> concerns) {
    static CalendarPage read(ServiceView service, CalendarFeed feed) {
        CalendarDays days = service.read(session -> CalendarDays.of(session, feed));
        return new CalendarPage(feed, days, service.attentionOf(feed.name()).concernsOf(feed.name()));
    }

    public String state() {
        return days.isFilled() ? "filled" : days.stored() == 0 ? "not filled yet" : "partly filled";
    }

    public String fiscalYearStart() {
        Month start = feed.fiscalYearStart();
        return start == null ? "none" : "starts in " + start.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
    }
}
