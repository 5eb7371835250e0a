package dev.dimload.problem;

/** A feed file, a setting or the command line is at fault. Data files wait until it is mended. */
public final class WrongSetup extends Problem {
    public WrongSetup(String message) {
        super(message, null);
    }

    public WrongSetup(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public int exitStatus() {
        return 2;
    }
}
