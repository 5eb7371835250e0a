package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Yaml.InvalidYaml;
import dev.dimload.value.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the schema, the reference and the examples in step with the reader. */
class ShippedFilesTest {
    private static final Path ROUTES = Path.of("routes");
    private static final Path SAMPLES = Path.of("src/main/resources/demo/samples");

    @ParameterizedTest
    @EnumSource(KnownSettings.class)
    void theSchemaDescribesExactlyTheSettingsThatTheReaderKnows(KnownSettings part) throws IOException, InvalidYaml {
        Yaml schema =
                YamlParser.read(Files.readAllBytes(ROUTES.resolve("feed.schema.json")), new FileProblems("schema"));
        Yaml.Mapping settings = at(at(at(schema, "definitions"), part.name().toLowerCase(Locale.ROOT)), "properties");

        assertThat(settings.entries().keySet()).containsExactlyInAnyOrderElementsOf(part.names());
        assertThat(part.names())
                .allSatisfy(name -> assertThat(at(settings, name).entries()).containsKey("description"));
    }

    @ParameterizedTest
    @EnumSource(KnownSettings.class)
    void theReferenceNamesEverySetting(KnownSettings part) throws IOException {
        String reference = Files.readString(Path.of("docs/feeds.md"));

        assertThat(part.names())
                .allMatch(name -> reference.contains("`" + name + "`") || reference.contains("`" + name + ":"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"calendar", "client", "customer", "employee", "person", "sale"})
    void anExampleFeedIsValidAndPointsEditorsAtTheSchema(String name) throws IOException {
        assertThat(Feeds.read(ROUTES, Map.of()).find(name)).isPresent();
        assertThat(Files.readString(ROUTES.resolve(name + ".yaml")))
                .startsWith("# yaml-language-server: $schema=feed.schema.json");
    }

    @Test
    void theIndexListsEverySampleAndEachHasItsFeedsHeaders() throws IOException {
        Feeds feeds = Feeds.read(ROUTES, Map.of());
        List<Path> listed = Files.readAllLines(SAMPLES.resolve("index.txt")).stream()
                .map(line -> SAMPLES.resolve(line.replaceFirst("^\\d+ ", "")))
                .toList();
        try (Stream<Path> files = Files.walk(SAMPLES)) {
            assertThat(files.filter(file -> file.toString().endsWith(".csv")))
                    .containsExactlyInAnyOrderElementsOf(listed);
        }
        for (Path sample : listed) {
            RowFeed feed =
                    (RowFeed) feeds.named(SAMPLES.relativize(sample).getName(0).toString());
            assertThat(Stream.of(Files.readAllLines(sample).get(0).split(",")).map(Names::fold))
                    .containsAll(feed.columns().stream()
                            .map(column -> Names.fold(column.from().get(0)))
                            .toList());
        }
    }

    private static Yaml.Mapping at(Yaml mapping, String name) {
        return (Yaml.Mapping)
                Objects.requireNonNull(((Yaml.Mapping) mapping).entries().get(name), name)
                        .value();
    }
}
