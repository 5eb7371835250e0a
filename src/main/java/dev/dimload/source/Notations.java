package dev.dimload.source;

import dev.dimload.feed.Intake;
import dev.dimload.feed.Source;
import dev.dimload.value.Notation;

final class Notations {
    private Notations() {}

    /** How a feed's settings say that text is to be read. */
    static Notation of(Intake intake, boolean semicolons) {
        Source source = intake.source();
        return new Notation(intake.zone(), source.dateFormat(), source.decimal(), source.nulls(), semicolons);
    }
}
