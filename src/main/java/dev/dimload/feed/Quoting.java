package dev.dimload.feed;

import org.jspecify.annotations.Nullable;

/** The quote and the escape, which let a cell hold a delimiter or a line end. */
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
