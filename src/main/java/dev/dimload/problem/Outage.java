package dev.dimload.problem;

import org.jspecify.annotations.Nullable;

/** The database or the machine cannot do the work just now. Data files wait, and the same work is tried again. */
public final class Outage extends Problem {
    private final boolean loginRefused;

    public Outage(String message) {
        this(message, null, false);
    }

    public Outage(String message, Throwable cause) {
        this(message, cause, false);
    }

    private Outage(String message, @Nullable Throwable cause, boolean loginRefused) {
        super(cause, message);
        this.loginRefused = loginRefused;
    }

    /** A source has turned a login down. Trying it more often than its schedule says could lock the account. */
    public static Outage ofRefusedLogin(String message) {
        return new Outage(message, null, true);
    }

    public boolean isRefusedLogin() {
        return loginRefused;
    }
}
