package dev.dimload.feed.file;

import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.quartz.CronExpression;

/** Checks a schedule as Quartz will read it. */
final class Schedules {
    private static final String FIELDS = "second, minute, hour, day of month, month and day of week";
    private static final String EXAMPLE = "\"0 30 2 * * ?\" for 02:30 every day";

    private Schedules() {}

    static Optional<String> read(Setting setting) {
        return setting.text().map(String::strip).flatMap(text -> check(text, setting));
    }

    private static Optional<String> check(String text, Setting setting) {
        List<String> fields = List.of(text.split("\\s+"));
        if (fields.size() == 5) {
            // The two number the days of the week differently, so only a schedule for every day is translated.
            String translated = "0 " + String.join(" ", fields.subList(0, 4)) + " ?";
            boolean same =
                    setting.isPublic() && fields.get(4).equals("*") && CronExpression.isValidExpression(translated);
            return setting.refuse(setting.shown() + " has the five fields of Unix cron, and Quartz takes six: " + FIELDS
                    + ", with ? for one of the two days. "
                    + (same ? "Write \"" + translated + "\"." : "Write it as in \"0 30 2 ? * MON-FRI\"."));
        }
        try {
            if (new CronExpression(text).getNextValidTimeAfter(Date.from(Instant.now())) == null) {
                return setting.refuse(setting.shown() + " never comes round. Check its day, month and year.");
            }
            return Optional.of(text);
        } catch (ParseException | IllegalArgumentException | IndexOutOfBoundsException e) {
            return setting.refuse(setting.shown() + " is not a Quartz cron expression. Give " + FIELDS
                    + ", with ? for one of the two days, as in " + EXAMPLE + ".");
        }
    }
}
