package dev.dimload.cli;

import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.MessageText;
import dev.dimload.value.Notation;
import java.time.Instant;
import java.time.ZoneId;

/** Reads and writes command-line values. */
final class Arguments {
    private Arguments() {}

    /** As it must be typed in a shell. */
    static String quoted(String argument) {
        String shown = MessageText.line(argument);
        return shown.matches("[\\p{L}\\w./:=@+,-]+") ? shown : "'" + shown.replace("'", "'\\''") + "'";
    }

    /** A time with no offset is in the feed's zone. */
    static Instant time(String option, String text, ZoneId zone) {
        try {
            return Notation.plain(zone).instant(text.strip());
        } catch (BadValue bad) {
            throw new WrongSetup(option + " " + MessageText.value(text)
                    + " is no clear time; write it as 2024-03-01 or 2024-03-01T18:00");
        }
    }
}
