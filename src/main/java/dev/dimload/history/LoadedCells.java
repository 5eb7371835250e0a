package dev.dimload.history;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cells of a member's rows that some loads wrote. A value in any other was there before them, or was typed. */
public final class LoadedCells {
    private record Load(JournalEntry.Rewound rewound, List<Field> fields) {}

    private record Cell(@Nullable Values address, int slot) {}

    private final List<Load> unread = new ArrayList<>();
    private final Set<Cell> cells = new HashSet<>();

    /** A load that had these columns was taken back like this. */
    public void note(JournalEntry.Rewound rewound, List<Field> fields) {
        unread.add(new Load(rewound, fields));
    }

    public void noteWhole(Version row, List<Field> fields) {
        note(new JournalEntry.Rewound(List.of(), List.of(row), List.of(), true), fields);
    }

    public boolean contains(Version row, int slot) {
        // Worked out only now, since most members are never asked about.
        unread.forEach(this::read);
        unread.clear();
        return cells.contains(new Cell(row.address(), slot));
    }

    /** A load wrote all its columns in a row that it added or in a placeholder, and elsewhere those that it changed. */
    private void read(Load load) {
        Map<@Nullable Values, Version> earlier = new HashMap<>();
        load.rewound().rows().forEach(row -> earlier.put(row.address(), row));
        load.rewound().touched().forEach(row -> {
            Version before = earlier.get(row.address());
            load.fields().stream()
                    .filter(field -> before == null || before.inferred() || !field.same(before.values(), row.values()))
                    .forEach(field -> cells.add(new Cell(row.address(), field.slot())));
        });
    }
}
