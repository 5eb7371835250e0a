package dev.dimload.problem;

import org.jspecify.annotations.Nullable;

/** A condition that the user can act on. Its message is complete, so no stack trace is ever shown for it. */
public abstract sealed class Problem extends RuntimeException permits Refusal, WrongSetup, Outage {
    Problem(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public abstract int exitStatus();
}
