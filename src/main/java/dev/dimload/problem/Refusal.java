package dev.dimload.problem;

import org.jspecify.annotations.Nullable;

/** The data or the request is at fault: the file fails, or the command is refused. Trying again will not help. */
public non-sealed class Refusal extends Problem {
    public Refusal(String message, @Nullable Object... arguments) {
        super(null, message, arguments);
    }

    public Refusal(String message, Throwable cause) {
        super(cause, message);
    }
}
