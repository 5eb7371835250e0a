package dev.dimload.source.delimited;

import dev.dimload.source.SourceRow;
import dev.dimload.value.MessageText;
import java.util.ArrayList;
import java.util.List;

/** The lines that were left out for one reason, of which a note shows the first few. */
final class LeftOutLines {
    private static final int SHOWN = 3;

    private final String reason;
    private final String delimiter;
    private final List<String> first = new ArrayList<>();
    private long count;

    LeftOutLines(String reason, String delimiter) {
        this.reason = reason;
        this.delimiter = delimiter;
    }

    void add(SourceRow row) {
        if (++count <= SHOWN) {
            first.add("line " + row.line() + " " + MessageText.value(Cells.line(row.cells(), delimiter)));
        }
    }

    long count() {
        return count;
    }

    List<String> notes() {
        String more = count > SHOWN ? " and " + (count - SHOWN) + " more" : "";
        return count == 0 ? List.of() : List.of("left out, " + reason + ": " + String.join(", ", first) + more);
    }
}
