package dev.dimload.problem;

/** The database or the machine cannot do the work just now. Data files wait, and the same work is tried again. */
public final class Outage extends Problem {
    private static final long serialVersionUID = 1L;

    public Outage(String message) {
        super(message, null);
    }

    public Outage(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public int exitStatus() {
        return 3;
    }
}
