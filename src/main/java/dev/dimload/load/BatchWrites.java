package dev.dimload.load;

import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The statements for one batch, each under the name of the endpoint that is to run it. */
public final class BatchWrites {
    /** The SQL endpoints. */
    public enum Statement {
        INSERT_ROWS,
        CLOSE_VERSIONS,
        OVERWRITE_VALUES,
        SHIFT_VALUES,
        REWRITE_PAST_VERSIONS,
        REWRITE_CURRENT_VERSIONS,
        JOURNAL;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Map<Statement, List<Write>> writes = new EnumMap<>(Statement.class);
    private final ConstraintRowLocator rows;

    public BatchWrites(ConstraintRowLocator rows) {
        this.rows = rows;
    }

    public void add(Statement statement, Write write) {
        writes.computeIfAbsent(statement, any -> new ArrayList<>()).add(write);
    }

    /** Hands them over, so that each runs once. */
    public List<Write> take(Statement statement) {
        return Objects.requireNonNullElse(writes.remove(statement), List.of());
    }

    ConstraintRowLocator rows() {
        return rows;
    }

    Set<Statement> notTaken() {
        return writes.keySet();
    }
}
