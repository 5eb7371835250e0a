package dev.dimload.feed;

import java.time.LocalDate;

/** A date dimension with a row for each day, both ends included. {@code surrogate} is {@code FEED_sk} by default. */
public record CalendarFeed(String name, TableName table, String surrogate, LocalDate from, LocalDate to)
        implements Feed {}
