package dev.dimload.feed.file;

import dev.dimload.feed.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The feed files of a folder at one moment. A file is parsed again only if its bytes differ: feed files are tiny, and
 * their size and time can stay the same through an edit.
 */
final class FeedFolder {
    private static final Pattern FEED_FILE = Pattern.compile("(?is)[^.#~].*(?<!~)\\.ya?ml");

    private final Path path;
    private final Environment environment;
    private final Map<String, byte[]> contents = new HashMap<>();
    private final Map<String, FeedFile> parsed = new HashMap<>();
    private final Map<String, FeedFile> files = new TreeMap<>();

    /** Starts with no files. {@link #lookAgain} reads them. */
    FeedFolder(Path path, Environment environment) {
        this.path = path;
        this.environment = environment;
    }

    Path path() {
        return path;
    }

    /** The files, sorted by the name of their feed. */
    Map<String, FeedFile> files() {
        return files;
    }

    boolean hasSameContentAs(FeedFolder other) {
        return files.equals(other.files)
                && contents.entrySet().stream()
                        .allMatch(file -> Arrays.equals(file.getValue(), other.contents.get(file.getKey())));
    }

    FeedFolder lookAgain() throws IOException {
        FeedFolder now = new FeedFolder(path, environment);
        for (Path file : list()) {
            String fileName = String.valueOf(file.getFileName());
            String feed = FeedFile.feedName(fileName);
            String twice = "another file defines the feed '" + feed + "' too. Keep one of the two.";
            now.files.merge(feed, now.read(file, fileName, this), (first, second) -> FeedFile.broken(fileName, twice));
        }
        return now;
    }

    private List<Path> list() throws IOException {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                if (FEED_FILE.matcher(name).matches()
                        && !Feeds.CAMEL_ROUTES.matches(name)
                        && !Files.isDirectory(entry)) {
                    found.add(entry);
                }
            }
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        found.sort(Comparator.naturalOrder());
        return found;
    }

    private FeedFile read(Path file, String fileName, FeedFolder before) {
        if (!Files.isRegularFile(file)) {
            return FeedFile.broken(fileName, "this is neither a file nor a link to one. Replace or remove it.");
        }
        byte[] content;
        try (InputStream in = Files.newInputStream(file)) {
            content = in.readNBytes(YamlParser.MAX_BYTES + 1);
        } catch (IOException e) {
            return FeedFile.broken(fileName, "the file cannot be read. Check its permissions.");
        }
        FeedFile known = before.parsed.get(fileName);
        FeedFile read = known != null && Arrays.equals(content, before.contents.get(fileName))
                ? known
                : FeedFile.parse(fileName, content, environment);
        contents.put(fileName, content);
        parsed.put(fileName, read);
        return read;
    }
}
