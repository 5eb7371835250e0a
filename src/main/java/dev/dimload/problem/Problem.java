package dev.dimload.problem;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A condition that the user can act on. Its message is complete, so no stack trace is ever shown for it. A message with
 * arguments is a format, so users' text belongs among the arguments.
 */
public abstract sealed class Problem extends RuntimeException permits Refusal, WrongSetup, Outage {
    Problem(@Nullable Throwable cause, String message, @Nullable Object... arguments) {
        super(arguments.length == 0 ? message : String.format(Locale.ROOT, message, arguments), cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public int exitStatus() {
        return this instanceof Refusal ? 1 : this instanceof WrongSetup ? 2 : 3;
    }
}
