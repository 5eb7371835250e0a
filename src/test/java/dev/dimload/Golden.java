package dev.dimload;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares a text with the one that is kept for it in {@code src/test/resources/golden/}. */
public final class Golden {
    private static final Path FOLDER = Path.of("src", "test", "resources", "golden");
    private static final String HOW_TO_RENEW =
            "If the change is meant, run: mvn test -Dquick -Dtest='*GoldenTest' -Dgolden.renew";

    private Golden() {}

    /** Under {@code -Dgolden.renew}, rewrites the file instead. */
    public static void check(String name, String actual) {
        Path file = FOLDER.resolve(name + ".txt");
        String text = actual.replace("\r\n", "\n");
        try {
            if (System.getProperty("golden.renew") != null) {
                Files.createDirectories(file.getParent());
                Files.writeString(file, text);
            }
            assertThat(file).as(HOW_TO_RENEW).exists();
            assertThat(text).as("%s differs. %s", file, HOW_TO_RENEW).isEqualTo(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
