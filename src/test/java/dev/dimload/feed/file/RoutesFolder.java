package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A temporary {@code routes} folder for each test. */
abstract class RoutesFolder {
    static final String CARD = "key: [id]\ncolumns:\n  id: {}\n";

    final Map<String, String> env = new HashMap<>();
    Path folder = Path.of("");

    @BeforeEach
    void useFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    void write(String fileName, String text) {
        try {
            Files.writeString(folder.resolve(fileName), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Feeds read() {
        return Feeds.read(folder, env);
    }

    DimensionFeed card(String text) {
        write("card.yaml", text);
        return (DimensionFeed) read().named("card");
    }

    String problems() {
        return assertThatExceptionOfType(WrongSetup.class)
                .isThrownBy(this::read)
                .actual()
                .getMessage();
    }

    String problemsOfCard(String text) {
        write("card.yaml", text);
        return problems();
    }
}
