package dev.dimload.load;

import static java.util.stream.Collectors.joining;

import dev.dimload.history.Values;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.postgresql.util.PSQLException;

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

    /**
     * Finds the row of a batch that broke a constraint, by the values that PostgreSQL names in its error.
     *
     * @param columns the names of each row's values
     */
    public record ConstraintRowLocator(List<String> columns, Supplier<Stream<BatchRow>> rows) {
        static final ConstraintRowLocator NONE = new ConstraintRowLocator(List.of(), Stream::empty);
        private static final Pattern COLUMNS_AND_VALUES = Pattern.compile("\\((.+?)\\)=\\((.*)\\)", Pattern.DOTALL);

        /** A row, and where it came from. */
        public record BatchRow(long line, String key, Values values) {}

        /** The last row with the offending values: of two that clash, it is the later that is refused. */
        Optional<BatchRow> behind(Refusal refusal) {
            return Optional.ofNullable(ExceptionUtils.throwableOfType(refusal, PSQLException.class))
                    .map(PSQLException::getServerErrorMessage)
                    .map(message -> message.getDetail())
                    .map(COLUMNS_AND_VALUES::matcher)
                    .filter(Matcher::find)
                    .flatMap(detail -> with(detail.group(1), detail.group(2)));
        }

        private Optional<BatchRow> with(String names, String values) {
            List<Integer> slots = Arrays.stream(names.replace("\"", "").split(", ", -1))
                    .map(columns::indexOf)
                    .toList();
            Predicate<BatchRow> hasValues = row ->
                    slots.stream().map(row.values()::get).collect(joining(", ")).equals(values);
            return slots.contains(-1)
                    ? Optional.empty()
                    : rows.get().filter(hasValues).reduce((earlier, later) -> later);
        }
    }
}
