package dev.dimload.problem;

/** The data or the request is at fault: the file fails, or the command is refused. Trying again will not help. */
public final class Refusal extends Problem {
    public Refusal(String message) {
        super(message, null);
    }

    public Refusal(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public int exitStatus() {
        return 1;
    }
}
