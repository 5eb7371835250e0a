package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Answers lookups from a bounded cache, and asks the table for the rest of a chunk in one query. */
final class MemberCache {
    private static final int MOST_MEMBERS = 50_000;

    private final Key key;
    private final Function<List<Values>, List<List<Version>>> table;
    private final Map<Values, List<Version>> cache = new HashMap<>();

    MemberCache(Key key, Function<List<Values>, List<List<Version>>> table) {
        this.key = key;
        this.table = table;
    }

    List<List<Version>> find(List<Values> keys) {
        if (cache.size() > MOST_MEMBERS) {
            cache.clear();
        }
        List<Values> normal = keys.stream().map(key::of).toList();
        Map<Values, Values> missing = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            if (cache.getOrDefault(normal.get(i), List.of()).isEmpty()) {
                missing.putIfAbsent(normal.get(i), keys.get(i));
            }
        }
        Iterator<List<Version>> found =
                table.apply(List.copyOf(missing.values())).iterator();
        missing.keySet().forEach(member -> cache.put(member, found.next()));
        return normal.stream().map(member -> requireNonNull(cache.get(member))).toList();
    }
}
