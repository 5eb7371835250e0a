package dev.dimload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Under {@code -DnoDatabase}, leaves out each test class that uses a database, by itself or through other test classes.
 * It reads that from the compiled tests, so there is no tag to forget. JUnit finds it in {@code META-INF/services}, and
 * applies it to jqwik's properties too.
 */
public final class NoDatabaseFilter implements PostDiscoveryFilter {
    public static final boolean ACTIVE = System.getProperty("noDatabase") != null;

    private static final Path TEST_CLASSES = Path.of("target", "test-classes");
    private static final Pattern CLASS_NAME = Pattern.compile("dev/dimload/[\\w/$]+");
    private static final Set<String> DATABASES = Set.of(TestServer.class.getName(), Database.class.getName());

    private final Map<String, List<String>> usedClasses = new ConcurrentHashMap<>();

    @Override
    public FilterResult apply(TestDescriptor test) {
        if (ACTIVE && test.getSource().orElse(null) instanceof MethodSource method) {
            return FilterResult.includedIf(!usesDatabase(method.getClassName(), new HashSet<>()));
        }
        return FilterResult.included(null);
    }

    private boolean usesDatabase(String className, Set<String> visited) {
        if (DATABASES.contains(className)) {
            return true;
        }
        return visited.add(className)
                && usedClasses.computeIfAbsent(className, NoDatabaseFilter::classesUsedBy).stream()
                        .anyMatch(used -> usesDatabase(used, visited));
    }

    /** A class file spells out every class that it uses. ArchUnit would say the same, but takes seconds. */
    private static List<String> classesUsedBy(String className) {
        Path file = TEST_CLASSES.resolve(className.replace('.', '/') + ".class");
        try {
            return CLASS_NAME
                    .matcher(Files.exists(file) ? Files.readString(file, ISO_8859_1) : "")
                    .results()
                    .map(name -> name.group().replace('/', '.'))
                    .distinct()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
