package dev.dimload.feed.file;

/** A file that cannot be taken apart into settings, so that its other problems stay unknown. */
final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    private final int line;

    Unreadable(int line, String message) {
        super(message);
        this.line = line;
    }

    void addTo(FileProblems findings) {
        findings.add(line, String.valueOf(getMessage()));
    }
}
