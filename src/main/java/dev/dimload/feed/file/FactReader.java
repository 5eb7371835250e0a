package dev.dimload.feed.file;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.FactFeed.Mode;
import dev.dimload.feed.Intake;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.TableName;
import dev.dimload.value.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a fact feed. What its lookups need from other feeds is left to {@link CrossFeedValidator}. */
final class FactReader {
    private FactReader() {}

    static FactFeed read(String name, TableName table, Section feed, LookupReader lookupReader) {
        Intake intake = IntakeReader.read(feed, true);
        TableColumns names = new TableColumns();
        ColumnReader columns = new ColumnReader(intake, names);
        feed.get("columns").ifPresent(setting -> columns.read(setting, Vocabulary.FACT_COLUMN));
        List<Lookup> lookups = feed.get("lookups")
                .map(setting -> lookupReader.read(setting, names))
                .orElse(List.of());
        if (columns.all().isEmpty() && lookupReader.columns().isEmpty()) {
            feed.whole().problem("the feed stores nothing. List the table's columns under 'columns' or 'lookups'.");
        }
        Mode mode = mode(feed);
        checkFits(mode, feed, intake);
        List<String> identity = feed.get(mode == Mode.KEY ? "key" : "replace")
                .filter(unused -> mode == Mode.KEY || mode == Mode.REPLACE_SLICES)
                .map(setting -> columns.identity(setting, lookupReader.columns()))
                .orElse(List.of());
        String time = feed.read("time", setting -> time(setting, columns)).orElse(null);
        return new FactFeed(
                name,
                table,
                mode,
                identity,
                time,
                columns.all(),
                lookups,
                intake,
                EffectiveReader.read(feed, intake.source(), true));
    }

    private static Mode mode(Section feed) {
        List<Mode> stated = new ArrayList<>();
        feed.get("key").ifPresent(unused -> stated.add(Mode.KEY));
        feed.get("replace").ifPresent(setting -> stated.add(isAll(setting) ? Mode.REPLACE_ALL : Mode.REPLACE_SLICES));
        feed.read("append", Setting::flag).filter(append -> append).ifPresent(unused -> stated.add(Mode.APPEND));
        if (stated.isEmpty()) {
            feed.whole()
                    .problem("a fact feed must say how a row that comes again is known. Add key: [COLUMN],"
                            + " replace: all, replace: [COLUMN] or append: true.");
            return Mode.KEY;
        }
        if (stated.size() > 1) {
            feed.forbid(
                    stated.contains(Mode.APPEND) ? "append" : "replace",
                    "a fact feed takes exactly one of key, replace and append. Keep one.");
        }
        return stated.get(0);
    }

    private static boolean isAll(Setting replace) {
        return replace.isScalar()
                && replace.text().filter("all"::equalsIgnoreCase).isPresent();
    }

    private static void checkFits(Mode mode, Section feed, Intake intake) {
        if (mode != Mode.KEY) {
            feed.forbid("on_duplicate", "without a key no row is a duplicate. Remove it, or give the feed a key.");
        }
        if (mode == Mode.APPEND && intake.maxRejects().amount().signum() > 0) {
            feed.forbid(
                    "max_rejects",
                    "append allows no rejects, since the repaired file would add its good rows again."
                            + " Remove it, or use key or replace.");
        }
        if (mode == Mode.APPEND && intake.source().query() != null) {
            feed.forbid(
                    "append", "this cannot go with a query, as each run would add its rows again. Use key or replace.");
        }
    }

    private static Optional<String> time(Setting setting, ColumnReader columns) {
        Optional<String> name = columns.find(setting, List.of());
        if (name.flatMap(columns::declaredType)
                .filter(type -> !isPointInTime(type))
                .isPresent()) {
            setting.problem(setting.shown() + " is not a date, timestamp or timestamptz column. Name one that is.");
        }
        return name;
    }

    private static boolean isPointInTime(ColumnType type) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, TIMESTAMPTZ -> true;
            default -> false;
        };
    }
}
