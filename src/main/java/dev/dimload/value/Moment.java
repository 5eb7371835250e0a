package dev.dimload.value;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A date and time as it was written, to the microsecond, with the zone or offset if it had one. */
record Moment(LocalDateTime local, @Nullable ZoneId written) {

    /** A clock time that occurs twice is the later one, and one that is skipped moves forward, as in PostgreSQL. */
    ZonedDateTime zoned(ZoneId fallback) {
        return local.atZone(written == null ? fallback : written).withLaterOffsetAtOverlap();
    }

    LocalDateTime clockIn(ZoneId zone) {
        return written == null ? local : zoned(zone).withZoneSameInstant(zone).toLocalDateTime();
    }
}
