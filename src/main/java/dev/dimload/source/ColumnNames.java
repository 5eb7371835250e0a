package dev.dimload.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives each column of a header a snake_case name of its own that PostgreSQL keeps whole. */
public final class ColumnNames {
    private static final int MAX_BYTES = 63;

    private ColumnNames() {}

    public static List<String> of(Header header) {
        List<String> plain = header.names().stream().map(Names::snake).toList();
        Set<String> reserved = new HashSet<>(plain);
        Set<String> given = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String snake : plain) {
            String base = snake.isEmpty() ? "column_" + (names.size() + 1) : snake;
            String name = fitted(base, "");
            for (int n = 2; (!name.equals(snake) && reserved.contains(name)) || !given.add(name); n++) {
                name = fitted(base, "_" + n);
            }
            names.add(name);
        }
        return names;
    }

    private static String fitted(String base, String suffix) {
        int end = Math.min(base.length(), MAX_BYTES + 1);
        while ((base.substring(0, end) + suffix).getBytes(UTF_8).length > MAX_BYTES) {
            end = base.offsetByCodePoints(end, -1);
        }
        return base.substring(0, end) + suffix;
    }
}
