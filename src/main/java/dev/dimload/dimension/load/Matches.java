package dev.dimload.dimension.load;

import java.util.Arrays;

/** The lookup's answer: a match for each member of a chunk. */
public final class Matches {
    private final Match[] matches;

    Matches(int size) {
        matches = new Match[size];
        Arrays.fill(matches, Match.NOTHING);
    }

    Match get(int member) {
        return matches[member];
    }

    void set(int member, Match match) {
        matches[member] = match;
    }
}
