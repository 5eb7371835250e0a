package dev.dimload.feed.file;

import dev.dimload.feed.Feed;
import dev.dimload.feed.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one file says.
 *
 * @param definition as much as could be read: fit to load by only if there are no {@code problems}
 */
record FeedFile(String name, @Nullable Definition definition, List<String> problems) {
    private enum Kind {
        DIMENSION,
        FACT,
        CALENDAR
    }

    static FeedFile broken(String fileName, String problem) {
        return new FeedFile(feedName(fileName), null, List.of(FileProblems.format(fileName, 0, problem)));
    }

    static FeedFile parse(String fileName, byte[] content, Environment environment) {
        String name = feedName(fileName);
        FileProblems findings = new FileProblems(fileName);
        if (!name.matches("[a-z][a-z0-9_]*")) {
            findings.add(
                    0,
                    "a feed is named after its file, in lower-case letters, digits and _, with a letter first."
                            + " Rename the file.");
        }
        Definition definition = null;
        try {
            Yaml yaml = YamlTree.read(content, findings);
            definition = define(name, new Setting("", yaml.line(), yaml, findings, environment))
                    .orElse(null);
        } catch (Unreadable e) {
            e.addTo(findings);
        }
        return new FeedFile(name, definition, findings.lines());
    }

    static String feedName(String fileName) {
        return fileName.substring(0, fileName.lastIndexOf('.'));
    }

    private static Optional<Definition> define(String name, Setting file) {
        if (file.value() instanceof Yaml.Sequence) {
            return file.refuse("a feed file holds settings, not a list. Name a Camel route " + name + ".camel.yaml.");
        }
        if (!(file.value() instanceof Yaml.Mapping top)) {
            return file.refuse("the file has no settings. Write them as 'name: value', starting with key and columns.");
        }
        Yaml.Entry stated = top.entries().get("kind");
        Optional<Kind> kind = stated == null
                ? Optional.of(Kind.DIMENSION)
                : file.child("kind", stated).oneOf(Kind.class);
        return kind.map(known -> define(name, known, Section.of(file, Vocabulary.valueOf(known.name()))));
    }

    private static Definition define(String name, Kind kind, Section settings) {
        Place place = settings.get("table")
                .map(Setting::place)
                .orElse(new Place(
                        settings.whole().findings().fileName(), settings.whole().line(), "table", "'" + name + "'"));
        if (!settings.has("table")) {
            Identifiers.check(name, "the feed's name, which is also its table's,", settings.whole());
        }
        TableName table = settings.read("table", Identifiers::table).orElse(new TableName(null, name));
        LookupReader lookups = new LookupReader();
        Feed feed = switch (kind) {
            case DIMENSION -> DimensionReader.read(name, table, settings);
            case FACT -> FactReader.read(name, table, settings, lookups);
            case CALENDAR -> CalendarReader.read(name, table, settings);
        };
        return new Definition(feed, place, lookups.targets());
    }
}
