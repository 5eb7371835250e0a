package dev.dimload.inbox;

import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows a file that comes back from {@code done/} or {@code failed/} by the load id in its name. */
public final class ArchivedNames {
    private static final Pattern PREFIXED = Pattern.compile("([1-9]\\d{0,17})_.+", Pattern.DOTALL);

    private ArchivedNames() {}

    public static boolean mayBeOne(String name) {
        return PREFIXED.matcher(name).matches();
    }

    /** The load that gave the file this name, if the name is more than a look-alike. */
    public static Optional<LoadRecord> loadOf(Ledger ledger, String feed, String name) {
        Matcher prefixed = PREFIXED.matcher(name);
        if (!prefixed.matches()) {
            return Optional.empty();
        }
        return ledger.find(Long.parseLong(prefixed.group(1)))
                .filter(load ->
                        load.receipt().feed().equals(feed) && load.receipt().claim() != null)
                .filter(load -> Inbox.archivedName(load).equals(name));
    }
}
