package dev.dimload.feed.file;

import dev.dimload.feed.Globs;
import dev.dimload.feed.Source;
import dev.dimload.feed.TextFormat;
import dev.dimload.feed.TextFormat.Quoting;
import dev.dimload.value.Names;
import dev.dimload.value.Notation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code source} section. */
final class SourceReader {
    /** An .xls is among them so that it fails with its reason, and is not left lying. */
    private static final Globs USUAL_FILES = new Globs(List.of(
            "*.csv",
            "*.tsv",
            "*.txt",
            "*.jsonl",
            "*.ndjson",
            "*.csv.gz",
            "*.tsv.gz",
            "*.txt.gz",
            "*.jsonl.gz",
            "*.ndjson.gz",
            "*.xlsx",
            "*.xls",
            "*.zip"));

    private static final List<String> FOR_FILES = List.of(
            "include",
            "settle",
            "done_file",
            "delimiter",
            "quote",
            "escape",
            "header",
            "skip",
            "footer",
            "trailer",
            "encoding",
            "sheet",
            "fixed");

    private static final List<String> NOT_FOR_FIXED = List.of("delimiter", "quote", "escape", "header", "sheet");

    private SourceReader() {}

    static Source read(Section source) {
        if (source.has("query")) {
            FOR_FILES.forEach(name -> source.forbid(name, "this is for files, and the feed reads a query. Remove it."));

        } else {
            source.forbid("url", "this says where a query runs, and there is none. Add a query, or remove it.");
        }
        if (source.has("fixed")) {
            NOT_FOR_FIXED.forEach(
                    name -> source.forbid(
                            name,
                            "this does not apply to the fixed-width files that source.fixed describes. Remove one of the two."));
        }
        Quoting quoting = quoting(source);
        TextFormat text = new TextFormat(
                source.read("delimiter", setting -> delimiter(setting, quoting)).orElse(null),
                quoting,
                source.get("header").map(SourceReader::header).orElse(List.of()),
                source.get("skip").map(Setting::texts).orElse(List.of()),
                source.read("footer", SettingValues::count).orElse(0),
                source.read("trailer", SourceReader::trailer).orElse(null),
                source.read("encoding", SettingValues::charset).orElse(null));
        String url = source.read("url", SourceReader::url).orElse(null);
        return new Source(
                source.read("schedule", SettingValues::schedule).orElse(null),
                source.get("include").map(SettingValues::globs).orElse(USUAL_FILES),
                source.read("settle", SettingValues::duration).orElse(Duration.ofSeconds(2)),
                source.read("done_file", Setting::flag).orElse(false),
                text,
                source.read("sheet", Setting::text).orElse(null),
                source.get("fixed").map(SourceReader::fixed).orElse(List.of()),
                source.read("date_format", SettingValues::dateFormat).orElse(null),
                source.read("decimal", SourceReader::decimal).orElse(null),
                source.get("nulls").map(SourceReader::markers).orElse(List.of()),
                source.get("unchanged").map(SourceReader::markers).orElse(List.of()),
                source.read("two_digit_years_from", SettingValues::year).orElse(Notation.USUAL_FIRST_YEAR),
                source.read("leading_zeros", setting -> setting.either("drop", "refuse"))
                        .orElse(false),
                source.read("query", Setting::text)
                        .map(sql -> new Source.Query(sql.strip(), url))
                        .orElse(null),
                source.read("transform", Setting::text).map(String::strip).orElse(null),
                source.get("transform")
                        .filter(setting -> !setting.isSafeToShow())
                        .isPresent());
    }

    /** Where the feed file itself lists the headers, one that is read but not listed would fail every file. */
    static void checkListed(Source source, List<String> anyOf, Setting at) {
        boolean isFixed = !source.fixed().isEmpty();
        List<String> listed = source.listedNames().stream().map(Names::fold).toList();
        if (!listed.isEmpty()
                && !anyOf.isEmpty()
                && source.transform() == null
                && anyOf.stream().map(Names::fold).noneMatch(listed::contains)) {
            at.problem((isFixed ? "source.fixed" : "source.header")
                    + " does not list the header that this reads. Add it there, or correct it here.");
        }
    }

    private static Optional<String> delimiter(Setting setting, Quoting quoting) {
        return setting.anyText().map(SourceReader::sign).flatMap(sign -> {
            // A word is far more likely a misspelled name, such as "tabs", than what separates the cells.
            if (!sign.matches("[^\r\n\0]{1,10}") || sign.matches("\\p{L}{2,}")) {
                return setting.refuse(setting.shown() + " is not a delimiter. Give its characters in quotes, such as"
                        + " \";\" or \"~|~\", or the word tab.");
            }
            return quoting.allows(sign)
                    ? Optional.of(sign)
                    : setting.refuse(setting.shown() + " is not a delimiter. It holds the quote or the escape, so"
                            + " change it, or set source.quote to none.");
        });
    }

    private static Quoting quoting(Section source) {
        Quoting quoting = source.read("quote", SourceReader::quote).orElse(Quoting.USUAL);
        // A doubled quote is always read as one, so a quote that escapes itself needs nothing more.
        return source.read("escape", SourceReader::escape)
                .filter(escape -> !escape.equals(quoting.quote()))
                .map(quoting::withEscape)
                .orElse(quoting);
    }

    private static Optional<Quoting> quote(Setting setting) {
        return setting.as(
                text -> text.equalsIgnoreCase("none")
                        ? Optional.of(Quoting.NONE)
                        : mark(text).map(Quoting::by),
                "a quote. Give one sign in quotes, such as \"'\", or the word none.");
    }

    private static Optional<Character> escape(Setting setting) {
        return setting.as(SourceReader::mark, "an escape. Give one sign in single quotes, such as '\\'.");
    }

    private static Optional<Character> mark(String text) {
        return text.length() == 1 && text.matches("[^\\w,;|]") ? Optional.of(text.charAt(0)) : Optional.empty();
    }

    private static Optional<String> trailer(Setting setting) {
        return setting.as(
                text -> Optional.of(text)
                        .filter(pattern ->
                                !pattern.replaceFirst("\\{count}", "").matches("(?s).*\\{\\w*}.*")),
                "a trailer. Write the last line with {count}, once, for the number of rows, and * for any text.");
    }

    private static Optional<Character> decimal(Setting setting) {
        return setting.as(
                text -> Optional.of(sign(text))
                        .filter(sign -> sign.matches("[.,]"))
                        .map(sign -> sign.charAt(0)),
                "a decimal sign. Give \".\" or \",\", in quotes.");
    }

    private static String sign(String text) {
        return switch (Identifiers.lower(text)) {
            case "tab", "\\t" -> "\t";
            case "comma" -> ",";
            case "semicolon" -> ";";
            case "bar", "pipe" -> "|";
            case "space" -> " ";
            case "point" -> ".";
            default -> text;
        };
    }

    private static List<String> header(Setting setting) {
        Optional<Boolean> hasOwn = setting.isScalar() ? setting.text().flatMap(Setting::truth) : Optional.empty();
        if (hasOwn.isPresent()) {
            if (!hasOwn.get()) {
                setting.problem("a file without a header needs its columns named. List them, as in [id, name].");
            }
            return List.of();
        }
        List<String> names = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Setting item : setting.someItems()) {
            String name = item.anyText().orElse("");
            if (!name.isBlank() && !seen.add(Names.fold(name))) {
                item.problem(item.shown() + " is listed twice, case and punctuation aside. Rename one of the two.");
            }
            names.add(name);
        }
        return List.copyOf(names);
    }

    private static List<Source.FixedField> fixed(Setting setting) {
        List<Source.FixedField> fields = new ArrayList<>();
        Map<String, Setting> entries = Section.entries(setting, "{number: 2-7, name: 8-17}");
        if (entries.isEmpty() && (setting.isOmitted() || setting.value() instanceof Yaml.Mapping)) {
            setting.problem("this lists no fields. Write it as {number: 2-7, name: 8-17}.");
        }
        entries.forEach((name, positions) -> positions
                .as(text -> Source.FixedField.of(name, text), "a range of characters. Count from 1, as in 2-7.")
                .ifPresent(field -> {
                    fields.stream()
                            .flatMap(earlier -> clash(field, earlier).stream())
                            .findFirst()
                            .ifPresent(positions::problem);
                    fields.add(field);
                }));
        return List.copyOf(fields);
    }

    private static Optional<String> clash(Source.FixedField field, Source.FixedField earlier) {
        String other = FileProblems.quote(earlier.name());
        if (Names.fold(field.name()).equals(Names.fold(earlier.name()))) {
            return Optional.of(
                    "this has the name of " + other + ", case and punctuation aside. Rename one of the two.");
        }
        return field.first() <= earlier.last() && earlier.first() <= field.last()
                ? Optional.of("this overlaps " + other + ", which is " + earlier.first() + "-" + earlier.last()
                        + ". Give the first and the last character of each field, not its start and its length.")
                : Optional.empty();
    }

    private static List<String> markers(Setting setting) {
        return setting.items().stream().flatMap(item -> item.anyText().stream()).toList();
    }

    private static Optional<String> url(Setting setting) {
        return setting.text()
                .map(String::strip)
                .flatMap(url -> url.matches("(?s)(jdbc:|" + Source.POSTGRES_SCHEME + ").+")
                        ? Optional.of(url)
                        : setting.refuse("this is not a JDBC URL. Write it as in jdbc:postgresql://HOST/DATABASE."));
    }
}
