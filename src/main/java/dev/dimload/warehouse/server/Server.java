package dev.dimload.warehouse.server;

/** A PostgreSQL server that holds the warehouse. */
sealed interface Server permits NamedServer, EmbeddedServer {
    /** Where to connect now. */
    DatabaseUrl address();

    /** Notes that a connection has succeeded. */
    default void reached() {}

    String describe();

    String clientUrl();

    /** Ends this caller's use of the server. */
    default void leave() {}
}
