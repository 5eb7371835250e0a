package dev.dimload.feed.file;

import dev.dimload.feed.Effective;
import dev.dimload.feed.Source;
import dev.dimload.value.NamePattern;
import java.util.Optional;

/** Reads the {@code effective} setting. */
final class EffectiveReader {
    private EffectiveReader() {}

    static Effective read(Section feed, Source source, boolean ofFact) {
        return feed.read("effective", setting -> setting.isScalar() ? word(setting) : section(setting, source, ofFact))
                .orElse(Effective.DEFAULT);
    }

    private static Optional<Effective> word(Setting setting) {
        return setting.as(
                text -> switch (Identifiers.lower(text)) {
                    case "filename" -> Optional.of(new Effective(Effective.Kind.FILENAME, null, null));
                    case "arrival" -> Optional.of(new Effective(Effective.Kind.ARRIVAL, null, null));
                    default -> Optional.empty();
                },
                "known here. Use filename, arrival, {pattern: dd-MM-yyyy} or {column: HEADER}.");
    }

    private static Optional<Effective> section(Setting setting, Source source, boolean ofFact) {
        Section section = Section.of(setting, Vocabulary.EFFECTIVE);
        NamePattern pattern = section.read(
                        "pattern", given -> SettingValues.checked(given, NamePattern::parse, "a date pattern"))
                .orElse(null);
        if (source.query() != null) {
            section.forbid("pattern", "this is for the names of files, and the feed reads a query. Remove it.");
        }
        if (ofFact) {
            section.forbid("column", "a fact's own time is the column that 'time' names. Remove this.");
        }
        if (!section.has("pattern")) {
            section.require(
                    "column", "Name the header that holds each row's time, or give the 'pattern' of the files' dates.");
        }
        Optional<String> header = section.read("column", Setting::text);
        SourceReader.checkListed(source, header.stream().toList(), setting);
        return Optional.of(new Effective(
                header.isPresent() ? Effective.Kind.COLUMN : Effective.Kind.FILENAME, header.orElse(null), pattern));
    }
}
