package dev.dimload.history;

/** How a column takes a change. */
public enum Scd {
    TYPE_0("0"),
    TYPE_1("1"),
    TYPE_2("2"),
    TYPE_3("3"),
    TYPE_6("6"),
    NONE("none");

    private final String label;

    Scd(String label) {
        this.label = label;
    }

    /** As a feed file spells it. */
    public String label() {
        return label;
    }

    public boolean startsVersions() {
        return this == TYPE_2 || this == TYPE_6;
    }
}
