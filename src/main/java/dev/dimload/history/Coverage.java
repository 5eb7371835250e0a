package dev.dimload.history;

import java.util.Set;

/**
 * Which columns an observation speaks of.
 *
 * @param absent slots that its file lacked, which keep the value they had
 * @param fills slots of newly added columns, which it fills in without starting a version
 */
public record Coverage(Set<Integer> absent, Set<Integer> fills) {
    public static final Coverage WHOLE = new Coverage(Set.of(), Set.of());

    public boolean carries(int slot) {
        return absent.isEmpty() || !absent.contains(slot);
    }
}
