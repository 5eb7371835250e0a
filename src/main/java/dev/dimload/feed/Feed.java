package dev.dimload.feed;

/** One file of {@code routes/}: a source system and the table that it loads. */
public sealed interface Feed permits RowFeed, CalendarFeed {
    String name();

    TableName table();
}
