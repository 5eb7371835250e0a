package dev.dimload.value;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A date and time as it was written, to the microsecond, with the zone or offset if it had one. */
record WrittenTime(LocalDateTime local, @Nullable ZoneId zoneWritten) {
    /** A clock time that occurs twice is the later one, and one that is skipped moves forward, as in PostgreSQL. */
    ZonedDateTime zoned(ZoneId fallback) {
        return local.atZone(zoneWritten == null ? fallback : zoneWritten).withLaterOffsetAtOverlap();
    }

    LocalDateTime clockIn(ZoneId zone) {
        return zoneWritten == null
                ? local
                : zoned(zone).withZoneSameInstant(zone).toLocalDateTime();
    }
}
