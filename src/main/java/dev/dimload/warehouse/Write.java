package dev.dimload.warehouse;

import dev.dimload.source.CopyRows;
import java.util.List;
import java.util.function.LongConsumer;

/** One statement that writes a whole batch of rows. */
public sealed interface Write {
    String sql();

    /** Is given the number of rows that the statement wrote, and throws if it is wrong. */
    LongConsumer check();

    /** For a Camel SQL endpoint: each parameter is an array that holds one column of the batch. */
    record Arrays(String sql, List<Object> parameters, LongConsumer check) implements Write {}

    record Copy(String sql, CopyRows rows, LongConsumer check) implements Write {}

    /** Runs it outside a route. */
    default void run(Session session) {
        if (this instanceof Arrays arrays) {
            check().accept(session.update(sql(), arrays.parameters().toArray()));
        } else if (this instanceof Copy copy) {
            check().accept(session.copyIn(sql(), copy.rows()));
        }
    }
}
