package dev.dimload.source;

import dev.dimload.feed.Intake;
import dev.dimload.feed.Source;
import dev.dimload.value.Notation;
import java.util.ArrayList;
import java.util.List;

public final class Notations {
    private Notations() {}

    /** How a feed's settings say that text is to be read. */
    public static Notation of(Intake intake, boolean semicolons) {
        Source source = intake.source();
        List<String> nulls = new ArrayList<>(source.nulls());
        Character escape = source.text().quoting().escape();
        if (escape != null) {
            nulls.add(escape + "N");
        }
        return new Notation(
                intake.zone(),
                source.dateFormat(),
                source.firstYear(),
                source.decimal(),
                source.refusesLeadingZeros(),
                nulls,
                semicolons);
    }
}
