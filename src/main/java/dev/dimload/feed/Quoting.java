package dev.dimload.feed;

import org.jspecify.annotations.Nullable;

/**
 * How a cell holds a delimiter or a line end.
 *
 * @param quote null where quotes are text like any other
 * @param stated whether the feed names the quote, which settles any doubt about what one means
 */
public record Quoting(@Nullable Character quote, @Nullable Character escape, boolean stated) {
    public static final Quoting USUAL = new Quoting('"', null, false);
    public static final Quoting NONE = new Quoting(null, null, true);

    public static Quoting by(char quote) {
        return new Quoting(quote, null, true);
    }

    public Quoting withEscape(@Nullable Character sign) {
        return new Quoting(quote, sign, stated);
    }

    /** One character cannot both separate cells and protect them. */
    public boolean allows(String delimiter) {
        return (quote == null || delimiter.indexOf(quote) < 0) && (escape == null || delimiter.indexOf(escape) < 0);
    }
}
