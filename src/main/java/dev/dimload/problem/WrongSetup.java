package dev.dimload.problem;

import org.jspecify.annotations.Nullable;

/** A feed file, a setting or the command line is at fault. Data files wait until it is mended. */
public final class WrongSetup extends Problem {
    public WrongSetup(String message, @Nullable Object... arguments) {
        super(null, message, arguments);
    }

    public WrongSetup(String message, Throwable cause) {
        super(cause, message);
    }
}
