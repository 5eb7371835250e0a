package dev.dimload.action.erase;

import dev.dimload.inbox.Inbox;
import dev.dimload.value.MessageText;
import java.nio.file.Path;

/** A file in which erased values may remain, and why. */
record UncleanFile(Path file, String why) {
    String sentence() {
        return MessageText.line(file.toString()) + " may still hold erased values: " + why;
    }

    /** A file in {@code done/} cannot be mended there, since it would no longer be its load's input. */
    String withAdvice(Inbox inbox) {
        return sentence()
                + (file.startsWith(inbox.done())
                        ? "; delete it, which gives up replay unless you undo its load first, and run this again"
                        : "; mend or delete it, and run this again");
    }
}
