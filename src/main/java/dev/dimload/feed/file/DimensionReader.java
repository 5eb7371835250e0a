package dev.dimload.feed.file;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.DimensionFeed.DeleteMarker;
import dev.dimload.feed.Globs;
import dev.dimload.feed.Intake;
import dev.dimload.feed.Limit;
import dev.dimload.feed.Source;
import dev.dimload.feed.SqlPieces;
import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.TableName;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Reads a dimension feed. */
final class DimensionReader {
    private static final Globs NO_FILE = new Globs(List.of());
    private static final Globs EVERY_FILE = new Globs(List.of("*"));

    private DimensionReader() {}

    static DimensionFeed read(String name, TableName table, Section feed) {
        Intake intake = IntakeReader.read(feed, false);
        Source source = intake.source();
        TableColumns names = new TableColumns();
        SystemColumns system = SystemReader.read(feed.section("system", Vocabulary.SYSTEM), name, names);
        ColumnReader columns = new ColumnReader(intake, names);
        Optional<Setting> listed = feed.require("columns", "List the table's columns under it, those of the key too.");
        listed.ifPresent(setting -> columns.read(setting, Vocabulary.DIMENSION_COLUMN));
        List<String> key = feed.require("key", "Name the columns that identify a member, as in key: [id].")
                .filter(unused -> listed.isPresent())
                .map(setting -> columns.identity(setting, List.of()))
                .orElse(List.of());
        return new DimensionFeed(
                name,
                table,
                key,
                columns.all(),
                intake,
                EffectiveReader.read(feed, source, false),
                feed.get("snapshot").map(setting -> snapshot(setting, source)).orElse(NO_FILE),
                feed.read("max_deletes", SettingValues::limit).orElse(new Limit(BigDecimal.valueOf(25), true)),
                feed.read("delete", setting -> deleteMarker(setting, source)).orElse(null),
                feed.read("on_fixed_change", setting -> setting.either("keep", "fail"))
                        .orElse(false),
                feed.read("key_case", setting -> setting.either("sensitive", "insensitive"))
                        .orElse(false),
                system);
    }

    private static Optional<DeleteMarker> deleteMarker(Setting setting, Source source) {
        Section delete = Section.of(setting, Vocabulary.DELETE);
        List<String> values = delete.require("values", "List the texts that mark a deletion, as in values: [D].")
                .map(Setting::texts)
                .orElse(List.of());
        Optional<String> header = delete.require("column", "Name the header that holds the marker.")
                .flatMap(Setting::text);
        SourceReader.checkListed(source, header.stream().toList(), setting);
        return header.map(name -> new DeleteMarker(name, values));
    }

    private static Globs snapshot(Setting setting, Source source) {
        if (setting.isScalar()) {
            // A slip such as "ture" must not pass for the name of a file that never comes.
            Optional<String> text = setting.as(
                    word -> Optional.of(word).filter(it -> Setting.truth(it).isPresent() || it.matches(".*[*?.].*")),
                    "true, false or a pattern for file names. Write a pattern as in \"full_*.csv\".");
            Optional<Boolean> always = text.flatMap(Setting::truth);
            Source.Query query = source.query();
            if (always.orElse(false)
                    && query != null
                    && SqlPieces.of(query.sql()).sinceCount() > 0) {
                setting.problem("a snapshot lists every member, and a query with :since only those that changed, so all"
                        + " others would be retired. Remove snapshot, or take :since out of the query.");
            }
            if (text.isEmpty() || always.isPresent()) {
                return always.orElse(false) ? EVERY_FILE : NO_FILE;
            }
        }
        if (source.query() != null) {
            setting.problem("a pattern picks files, and the feed reads a query. Use true or false.");
        }
        return SettingValues.globs(setting);
    }
}
