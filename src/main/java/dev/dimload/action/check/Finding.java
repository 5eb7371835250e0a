package dev.dimload.action.check;

/** One thing that {@code dimload check} has to say about a feed. */
public record Finding(Level level, String text) {

    /** The worse, the later. */
    public enum Level {
        /** Loads work, but could work better, or not as the feed file reads. */
        ADVICE,
        /** An open point of the feed file keeps it from loading. */
        TO_DO,
        /** What is stored cannot be right. */
        DATA,
        /** The feed file does not fit the database. */
        FEED
    }

    public static Finding advice(String text) {
        return new Finding(Level.ADVICE, text);
    }

    public static Finding inData(String text) {
        return new Finding(Level.DATA, text);
    }

    public static Finding inFeed(String text) {
        return new Finding(Level.FEED, text);
    }
}
