package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Coverage;
import dev.dimload.history.Observation;
import dev.dimload.history.Values;
import dev.dimload.ledger.Micros;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.Load;
import dev.dimload.load.Rejection;
import dev.dimload.warehouse.CopyText;
import dev.dimload.warehouse.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of keys that come more than once. The database holds and sorts them, so that memory stays bounded. */
final class RepeatedKeySpool {
    private static final int LEADING_CELLS = 4;

    private final Pass pass;
    private final int width;
    private boolean used;

    RepeatedKeySpool(Pass pass) {
        this.pass = pass;
        this.width = pass.dimension().rules().observedWidth();
    }

    void add(List<MemberRows> repeated) {
        if (repeated.isEmpty()) {
            return;
        }
        Session session = pass.load().session();
        if (!used) {
            used = true;
            session.update(
                    "create temp table dimload_repeated (member bigint, at bigint, line bigint, kind text, %s) on commit drop"
                            .formatted(Sql.numbered(width, i -> "c" + i + " text", ", ")));
        }
        session.copyIn(
                "copy pg_temp.dimload_repeated from stdin",
                CopyText.of(repeated.stream().map(this::cells).toList()));
    }

    /** Each member with all of its rows. Of those with one time, the last stays and the others are duplicates. */
    Iterator<Chunk> chunks() {
        if (!used) {
            return Collections.emptyIterator();
        }
        Iterator<MemberRows> sorted = pass.load()
                .session()
                .cursor(
                        "select * from pg_temp.dimload_repeated order by member, at, line",
                        row -> incoming(Results.cells(row, LEADING_CELLS + width)));
        // By key, because two keys can share a hash.
        Map<Values, MemberRows> open = new LinkedHashMap<>();
        return new LazyIterator<>(() -> {
            Chunk chunk = new Chunk();
            while (!chunk.isFull() && sorted.hasNext()) {
                MemberRows next = sorted.next();
                if (!open.isEmpty() && open.values().iterator().next().member() != next.member()) {
                    close(open, chunk);
                }
                Values key = pass.dimension().rules().key().of(next.first().values());
                append(
                        open.computeIfAbsent(key, any -> new MemberRows(next.member(), new ArrayList<>(2)))
                                .rows(),
                        next.rows().get(0),
                        chunk);
            }
            if (!sorted.hasNext()) {
                close(open, chunk);
            }
            return chunk.unlessEmpty();
        });
    }

    private void append(List<Row> rows, Row row, Chunk chunk) {
        Row last = rows.isEmpty() ? null : rows.get(rows.size() - 1);
        if (last == null || !last.observation().at().equals(row.observation().at())) {
            rows.add(row);
            return;
        }
        Load load = pass.load();
        String key = pass.dimension().rules().key().show(last.observation().values());
        if (load.feed().intake().failOnDuplicate()) {
            throw Rejection.keyTwice(key, load.place(last.line()), load.place(row.line()));
        }
        chunk.leftOut().add(Rejection.duplicate(last.line(), key, load.place(row.line())));
        // The row is this class's own copy. Where keys ignore case, the first spelling stays.
        System.arraycopy(
                last.observation().values().array(),
                0,
                row.observation().values().array(),
                0,
                pass.dimension().key().size());
        rows.set(rows.size() - 1, row);
    }

    private void close(Map<Values, MemberRows> open, Chunk chunk) {
        for (MemberRows member : open.values()) {
            chunk.members().add(member);
            member.rows()
                    .forEach(row -> chunk.grow(
                            ChunkReader.memoryOf(row.observation().values().copy(width))));
        }
        open.clear();
    }

    private @Nullable String[] cells(MemberRows incoming) {
        Observation observation = incoming.first();
        @Nullable String[] cells = new String[LEADING_CELLS + width];
        cells[0] = Long.toString(incoming.member());
        cells[1] = Long.toString(Micros.of(observation.at()));
        cells[2] = Long.toString(incoming.rows().get(0).line());
        cells[3] = observation.kind().name();
        System.arraycopy(observation.values().copy(width), 0, cells, LEADING_CELLS, width);
        return cells;
    }

    private MemberRows incoming(@Nullable String[] cells) {
        Observation.Kind kind = Observation.Kind.valueOf(requireNonNull(cells[3]));
        Observation observation = new Observation(
                Micros.instant(Long.parseLong(requireNonNull(cells[1]))),
                kind,
                new Values(Arrays.copyOfRange(cells, LEADING_CELLS, cells.length)),
                kind == Observation.Kind.PRESENT ? pass.coverage() : Coverage.WHOLE,
                pass.timing().arrival());
        return new MemberRows(
                Long.parseLong(requireNonNull(cells[0])),
                List.of(new Row(Long.parseLong(requireNonNull(cells[2])), observation, null)));
    }
}
