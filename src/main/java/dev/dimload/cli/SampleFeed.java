package dev.dimload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.feed.FeedTemplate;
import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.TextFormat;
import dev.dimload.history.Scd;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.SampleGuess;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Drafts a feed from a sample file. */
final class SampleFeed {
    private static final List<String> POSTGRES_OWN = List.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
    private static final int MAX_BYTES = 63;

    private SampleFeed() {}

    static FeedTemplate of(String feed, Path file, List<String> key, @Nullable Charset encoding) {
        SampleGuess guess = guess(file, encoding);
        List<String> names = names(feed, guess.columns());
        List<FeedTemplate.Entry> entries = new ArrayList<>();
        List<String> assumptions = new ArrayList<>();
        for (SampleGuess.Column column : guess.columns()) {
            String name = names.get(entries.size());
            entries.add(new FeedTemplate.Entry(name, column.header(), column.type(), Scd.TYPE_2, null, null));
            if (column.undecided() == SampleGuess.Undecided.DATE_ORDER) {
                assumptions.add(name + " is text, as its dates can be read day first or month first."
                        + " For a date, set its type, and source.date_format such as dd/MM/yyyy.");
            } else if (column.undecided() == SampleGuess.Undecided.DECIMAL_MARK) {
                assumptions.add(name + " is text, as the sample does not show which is the decimal mark."
                        + " For a number, set its type, and source.decimal.");
            }
        }
        if (guess.footer() > 0) {
            assumptions.add("Every file ends in a footer of " + guess.footer()
                    + (guess.footer() == 1 ? " row" : " rows") + ", as the sample does, which is left out.");
        }
        return new FeedTemplate(
                feed,
                null,
                KeyOption.resolve(
                        key,
                        guess.columns().stream().map(SampleGuess.Column::header).toList(),
                        names),
                entries,
                new FeedTemplate.Format(
                        new TextFormat(guess.delimiter(), List.of(), guess.footer(), encoding),
                        guess.dateFormat(),
                        guess.decimal(),
                        List.of()),
                FeedTemplate.DEFAULT_SYSTEM,
                assumptions);
    }

    private static SampleGuess guess(Path file, @Nullable Charset encoding) {
        if (!Files.isRegularFile(file)) {
            throw new WrongSetup(file + (Files.exists(file) ? " is not a plain file" : " does not exist"));
        }
        try {
            return SampleGuess.of(file, encoding);
        } catch (Refusal unreadable) {
            throw new Refusal(
                    file + ": " + unreadable.getMessage().replace("source.encoding", "--encoding"), unreadable);
        }
    }

    /** A name that the table needs for itself, or that SQL would need in quotes for its first digit, gets a prefix. */
    private static List<String> names(String feed, List<SampleGuess.Column> columns) {
        Set<String> reserved = new HashSet<>(POSTGRES_OWN);
        for (SystemColumns.Role role : SystemColumns.Role.values()) {
            FeedTemplate.DEFAULT_SYSTEM.nameOf(role, feed).ifPresent(reserved::add);
        }
        Set<String> taken = new HashSet<>(reserved);
        columns.forEach(column -> taken.add(column.name()));
        return columns.stream()
                .map(SampleGuess.Column::name)
                .map(name -> reserved.contains(name)
                        ? unused("source_" + name, taken)
                        : Character.isDigit(name.charAt(0)) ? unused("column_" + name, taken) : name)
                .toList();
    }

    private static String unused(String base, Set<String> taken) {
        String name = fitted(base, "");
        for (int n = 2; !taken.add(name); n++) {
            name = fitted(base, "_" + n);
        }
        return name;
    }

    private static String fitted(String base, String suffix) {
        String start = base;
        while ((start + suffix).getBytes(UTF_8).length > MAX_BYTES) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start + suffix;
    }
}
