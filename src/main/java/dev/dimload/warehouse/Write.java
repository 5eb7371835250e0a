package dev.dimload.warehouse;

import dev.dimload.problem.Outage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement that writes a whole batch of rows. */
public sealed interface Write {
    String sql();

    /** For a Camel SQL endpoint: each parameter is an array that holds one column of the batch. */
    record Arrays(
            String sql, List<Object> parameters, @Nullable Integer expectedRows) implements Write {

        /** An update by address misses a row that someone else has changed since it was read. */
        public void verify(long written) {
            if (expectedRows != null && written != expectedRows) {
                throw new Outage("another program changed the table during the load, or a trigger held back an update");
            }
        }
    }

    record Copy(String sql, CopyText rows) implements Write {}

    /** Runs it outside a route. */
    default void run(Session session) {
        if (this instanceof Arrays arrays) {
            arrays.verify(session.update(sql(), arrays.parameters().toArray()));
        } else if (this instanceof Copy copy) {
            session.copyIn(sql(), copy.rows());
        }
    }
}
