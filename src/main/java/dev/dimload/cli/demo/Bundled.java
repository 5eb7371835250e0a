package dev.dimload.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The example feeds, their samples and the feed files' schema, as the jar holds them. */
public final class Bundled {
    public static final String SCHEMA = "feed.schema.json";

    private Bundled() {}

    /** A sample file, and the day of the demo on which it arrives. */
    public record Sample(int day, String feed, String name) {
        String content() {
            return text("samples/" + feed + "/" + name);
        }
    }

    /** In order of arrival. */
    public static List<Sample> samples() {
        return text("samples/index.txt")
                .lines()
                .map(line -> line.split("[ /]", 3))
                .map(parts -> new Sample(Integer.parseInt(parts[0]), parts[1], parts[2]))
                .toList();
    }

    static String routesFile(String name) {
        return text("routes/" + name);
    }

    /** Copies a file of {@code routes/} into a folder. False where one of that name is there, which is left as it is. */
    public static boolean install(String name, Path folder) throws IOException {
        try {
            Files.writeString(
                    Files.createDirectories(folder).resolve(name), routesFile(name), StandardOpenOption.CREATE_NEW);
            return true;
        } catch (FileAlreadyExistsException there) {
            return false;
        }
    }

    private static String text(String name) {
        return Uncheck.get(() -> IOUtils.resourceToString("/demo/" + name, UTF_8));
    }
}
