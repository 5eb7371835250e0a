package dev.dimload.load;

import dev.dimload.problem.Outage;
import java.time.Duration;

/** Waiting, for threads that poll. */
public final class Pause {
    private Pause() {}

    public static void of(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Outage("dimload is stopping", e);
        }
    }
}
