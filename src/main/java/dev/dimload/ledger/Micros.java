package dev.dimload.ledger;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Instants as microseconds since 1970, with the least and greatest numbers for the two infinities. */
public final class Micros {
    private static final long PER_SECOND = 1_000_000;

    private Micros() {}

    public static long of(Instant time) {
        if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
            return time.equals(Instant.MIN) ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        return time.getEpochSecond() * PER_SECOND + time.getNano() / 1000;
    }

    public static Instant instant(long micros) {
        if (micros == Long.MIN_VALUE || micros == Long.MAX_VALUE) {
            return micros == Long.MIN_VALUE ? Instant.MIN : Instant.MAX;
        }
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
