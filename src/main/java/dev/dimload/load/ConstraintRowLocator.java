package dev.dimload.load;

import static java.util.stream.Collectors.joining;

import dev.dimload.history.Values;
import dev.dimload.problem.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.postgresql.util.PSQLException;

/**
 * Finds the row of a batch that broke a constraint, by the values that PostgreSQL names in its error.
 *
 * @param columns the names of each row's values
 */
public record ConstraintRowLocator(List<String> columns, Supplier<Stream<Suspect>> rows) {
    static final ConstraintRowLocator NONE = new ConstraintRowLocator(List.of(), Stream::empty);
    private static final Pattern COLUMNS_AND_VALUES = Pattern.compile("\\((.+?)\\)=\\((.*)\\)", Pattern.DOTALL);

    /** A row, and where it came from. */
    public record Suspect(long line, String key, Values values) {}

    /** The last row with the offending values: of two that clash, it is the later that is refused. */
    Optional<Suspect> behind(Refusal refusal) {
        return Optional.ofNullable(ExceptionUtils.throwableOfType(refusal, PSQLException.class))
                .map(PSQLException::getServerErrorMessage)
                .map(message -> message.getDetail())
                .map(COLUMNS_AND_VALUES::matcher)
                .filter(Matcher::find)
                .flatMap(detail -> with(detail.group(1), detail.group(2)));
    }

    private Optional<Suspect> with(String names, String values) {
        List<Integer> slots = Arrays.stream(names.replace("\"", "").split(", ", -1))
                .map(columns::indexOf)
                .toList();
        return slots.contains(-1)
                ? Optional.empty()
                : rows.get()
                        .filter(row -> slots.stream()
                                .map(row.values()::get)
                                .collect(joining(", "))
                                .equals(values))
                        .reduce((earlier, later) -> later);
    }
}
