package dev.dimload.feed.file;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Every column that a feed puts in its table, so that no two get one name. */
final class TableColumns {
    private static final int MAX_COLUMNS = 1600;
    private static final Set<String> POSTGRES_OWN = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private final Map<String, String> owners = new HashMap<>();

    /** Takes a name for whatever stands at a setting. */
    void claim(String name, String shown, Setting at) {
        claim(name, shown, at, at.path() + " on line " + at.line() + ". Rename one of the two");
    }

    /** {@code owner} ends the sentence "... is also the name of", and says how to settle it. */
    void claim(String name, String shown, Setting at, String owner) {
        if (!Identifiers.check(name, shown, at)) {
            return;
        }
        String earlier = owners.putIfAbsent(Identifiers.lower(name), owner);
        if (POSTGRES_OWN.contains(name)) {
            at.problem(shown + " is a column that PostgreSQL gives every table. Choose another name.");
        } else if (earlier != null) {
            at.problem(shown + " is, case aside, also the name of " + earlier + ".");
        } else if (owners.size() == MAX_COLUMNS + 1) {
            at.problem("a PostgreSQL table has at most " + MAX_COLUMNS + " columns. Leave some out.");
        }
    }
}
