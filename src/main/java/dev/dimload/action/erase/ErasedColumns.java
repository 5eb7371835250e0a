package dev.dimload.action.erase;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.ledger.FeedStates;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.value.Names;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which columns an erasure covers. An empty list stands for all but the key. */
record ErasedColumns(Session session, DimensionTable dimension) {
    /** The table with every column that was ever loaded. One that is missing is made only for as long as it takes to read its types. */
    static DimensionTable bind(Session session, DimensionFeed feed) {
        Optional<DimensionTable> table = TrackedDimension.follow(session, feed).table();
        if (table.isPresent()) {
            return DimensionBinder.withFormerColumns(session, table.get());
        }
        session.update("savepoint binding");
        DimensionTable made = DimensionDdl.create(session, feed);
        session.update("rollback to savepoint binding");
        return made;
    }

    /** The columns that the user named, with those that hold the same values. */
    List<String> of(List<String> given) {
        FeedStates states = new FeedStates(session, dimension.feed().name());
        return given.stream()
                .map(this::require)
                .flatMap(name -> Stream.concat(Stream.of(name), readFromTheSameHeader(name)))
                .flatMap(name -> Stream.concat(Stream.of(name), states.companionsOf(name).stream()))
                .filter(this::isAttribute)
                .distinct()
                .sorted()
                .toList();
    }

    static List<String> union(List<String> some, List<String> others) {
        return some.isEmpty() || others.isEmpty()
                ? List.of()
                : Stream.concat(some.stream(), others.stream())
                        .distinct()
                        .sorted()
                        .toList();
    }

    String describe(List<String> columns) {
        List<String> parts = new ArrayList<>(dimension.feed().snapshotWithin());
        parts.removeAll(dimension.feed().key());
        String all = parts.isEmpty() ? "all columns" : "all columns but " + String.join(", ", parts);
        return columns.isEmpty() ? all : String.join(", ", columns);
    }

    private String require(String given) {
        String name = dimension.table().require(given).name();
        if (!isAttribute(name)) {
            throw new WrongSetup(
                    "--columns %s: name a column that the feed reads, and that is no part of its key",
                    MessageText.line(given));
        }
        return name;
    }

    /** They would lose their values with the same cell of a kept file. */
    private Stream<String> readFromTheSameHeader(String name) {
        List<List<String>> headers = dimension.read().stream()
                .map(column -> column.from().stream().map(Names::fold).toList())
                .toList();
        int own = dimension.slotNames().indexOf(name);
        return IntStream.range(0, headers.size())
                .filter(slot -> own < headers.size() && !Collections.disjoint(headers.get(slot), headers.get(own)))
                .mapToObj(dimension.slotNames()::get);
    }

    private boolean isAttribute(String name) {
        return dimension.rules().attributes().stream()
                .anyMatch(attribute -> attribute.field().name().equals(name));
    }
}
