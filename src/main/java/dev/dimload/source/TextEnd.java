package dev.dimload.source;

/** How a source's text ended, which can show that it was cut short. */
public sealed interface TextEnd {
    TextEnd LINE_END = new LineEnd();
    TextEnd OTHER = new Other();

    /** The last line has its line end. */
    record LineEnd() implements TextEnd {}

    /** The text stops in an unquoted value of a data row. The value is empty if it stops right after a delimiter. */
    record InValue(long line, String value) implements TextEnd {}

    /** It stops after a closing quote or on a line that is not data, or the source is no text file. */
    record Other() implements TextEnd {}
}
