package dev.dimload.cli;

import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.Notation;
import dev.dimload.value.Shown;
import java.time.Instant;
import java.time.ZoneId;

/** Reads command-line values that depend on a feed. */
final class Arguments {
    private Arguments() {}

    /** A time with no offset is in the feed's zone. */
    static Instant time(String option, String text, ZoneId zone) {
        try {
            return Notation.plain(zone).instant(text.strip());
        } catch (BadValue bad) {
            throw new WrongSetup(
                    option + " " + Shown.value(text) + " is no clear time; write it as 2024-03-01 or 2024-03-01T18:00");
        }
    }
}
