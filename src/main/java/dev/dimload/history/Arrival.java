package dev.dimload.history;

import java.time.Instant;

/** The load that brought an observation, and when its file first arrived. Of two at one time, the greater wins. */
public record Arrival(long load, Instant time) implements Comparable<Arrival> {
    @Override
    public int compareTo(Arrival other) {
        int byTime = time.compareTo(other.time);
        return byTime != 0 ? byTime : Long.compare(load, other.load);
    }

    boolean isAfter(Arrival other) {
        return compareTo(other) > 0;
    }
}
