package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Coverage;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The digests of a table's current rows, from one scan, so that a large file's unchanged rows need no query. It is only
 * a short cut: a row that is not found here, for want of memory or for any other reason, is looked up.
 */
final class CurrentDigests {
    static final int NONE = -1;
    /** Shared by all the loads of the process, in KB. */
    private static final Semaphore BUDGET =
            new Semaphore((int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 1024 * 3 / 10));

    private static final double FULLEST = 0.85;

    /** A slot holds a surrogate key and the two halves of a check, side by side, so that it takes one read of memory. */
    private static final int INTS_A_SLOT = 3;

    /** The table is far larger than the processor's cache, and reads of it overlap only in a loop that does nothing else. */
    private static final int ROWS_AT_ONCE = 512;

    private record Row(RowDigest.Of digest, int id, long start) {}

    private final DimensionTable dimension;
    private final Coverage coverage;
    private final int capacity;
    private final int[] slots;
    private final long @Nullable [] untracked;
    private final long @Nullable [] starts;
    private final int kilobytes;
    private int size;

    /** {@code withStarts} also keeps when each row's version began, which only late rows need. {@link #release} must follow. */
    CurrentDigests(DimensionTable dimension, Coverage coverage, boolean withStarts) {
        this.dimension = dimension;
        this.coverage = coverage;
        long rows = dimension.table().estimatedRows();
        boolean withUntracked = dimension.rules().hasUntracked();
        int bytesASlot = Long.BYTES + Integer.BYTES + (withUntracked ? Long.BYTES : 0) + (withStarts ? Long.BYTES : 0);
        int wanted = (int) Math.min(Math.min(rows * 2 * bytesASlot / 1024 + 64, BUDGET.availablePermits()), 4 << 20);
        kilobytes = BUDGET.tryAcquire(wanted) ? wanted : 0;
        capacity = (int) Math.max(2, kilobytes * 1024L / bytesASlot);
        slots = new int[capacity * INTS_A_SLOT];
        untracked = withUntracked ? new long[capacity] : null;
        starts = withStarts ? new long[capacity] : null;
    }

    /** Nothing else can go on meanwhile, so a second connection takes half of the table's pages. */
    void scan(Session session, @Nullable SecondConnection second) {
        if (second == null) {
            scan(session, "true");
            return;
        }
        long pages = session.number(
                "select pg_relation_size(?::oid) / current_setting('block_size')::int",
                dimension.table().oid());
        String middle = "'(" + pages / 2 + ",0)'";
        Runnable awaitOtherHalf = second.start(other -> scan(other, "t.ctid >= " + middle));
        scan(session, "t.ctid < " + middle);
        awaitOtherHalf.run();
    }

    private void scan(Session session, String part) {
        RowDigest digest = new RowDigest(dimension.rules(), coverage);
        String start = "(extract(epoch from least(greatest({start}, 'epoch'), '9999-01-01')) * 1000000)::bigint, ";
        String printed = Sql.list(
                digest.slots().boxed().toList(),
                slot -> printed(dimension.slots().get(slot)));
        String rows = " from {table} t where {} and {isCurrent} and not {isInferred} and {id} between 1 and {}";
        String query = dimension.sql(
                "select {id}, " + (starts == null ? "" : start) + "{}" + rows, printed, part, Integer.MAX_VALUE);
        List<Row> read = new ArrayList<>(ROWS_AT_ONCE);
        session.copyOut(query, line -> {
            ByteBuffer cells = ByteBuffer.wrap(line);
            int id = (int) number(cells);
            long began = starts == null ? 0 : number(cells);
            read.add(new Row(digest.of(line, cells.position()), id, began));
            if (read.size() == ROWS_AT_ONCE) {
                addAll(read);
            }
        });
        addAll(read);
    }

    private synchronized void addAll(List<Row> read) {
        read.forEach(this::add);
        read.clear();
    }

    /** For each member, the slot of the current row that equals its row but for the untracked columns, or {@link #NONE}. */
    int[] find(List<MemberRows> members) {
        RowDigest.@Nullable Of[] digests = new RowDigest.Of[members.size()];
        Arrays.setAll(digests, i -> members.get(i).rows().get(0).digest());
        int[] found = new int[digests.length];
        for (int i = 0; i < found.length; i++) {
            RowDigest.Of digest = digests[i];
            found[i] = digest == null ? NONE : find(digest);
        }
        return found;
    }

    long id(int slot) {
        return slots[slot * INTS_A_SLOT];
    }

    boolean sameUntracked(int slot, RowDigest.Of digest) {
        return untracked == null || untracked[slot] == digest.untracked();
    }

    /** In microseconds since 1970, and no earlier than that. */
    long start(int slot) {
        return starts == null ? Long.MAX_VALUE : starts[slot];
    }

    void release() {
        BUDGET.release(kilobytes);
    }

    private int find(RowDigest.Of digest) {
        for (int slot = home(digest); id(slot) != 0; slot = next(slot)) {
            int at = slot * INTS_A_SLOT;
            if (slots[at + 1] == (int) digest.check() && slots[at + 2] == (int) (digest.check() >>> Integer.SIZE)) {
                return slot;
            }
        }
        return NONE;
    }

    private void add(Row row) {
        if (size + 1 < capacity * FULLEST) {
            RowDigest.Of digest = row.digest();
            int slot = home(digest);
            while (id(slot) != 0) {
                slot = next(slot);
            }
            int at = slot * INTS_A_SLOT;
            slots[at] = row.id();
            slots[at + 1] = (int) digest.check();
            slots[at + 2] = (int) (digest.check() >>> Integer.SIZE);
            if (untracked != null) {
                untracked[slot] = digest.untracked();
            }
            if (starts != null) {
                starts[slot] = row.start();
            }
            size++;
        }
    }

    private static long number(ByteBuffer cells) {
        long number = 0;
        for (byte digit = cells.get(); digit != '\t'; digit = cells.get()) {
            number = number * 10 + digit - '0';
        }
        return number;
    }

    private int home(RowDigest.Of digest) {
        return (int) (((digest.place() >>> Integer.SIZE) * capacity) >>> Integer.SIZE);
    }

    private int next(int slot) {
        return slot + 1 == capacity ? 0 : slot + 1;
    }

    // Most types print the same with or without the cast, and it would cost a third of the scan.
    private static String printed(TableColumn column) {
        return switch (column.type().kind()) {
            case INTEGER, NUMERIC, DATE, TIMESTAMP, TIMESTAMPTZ, UUID -> "t." + column.sql();
            default -> column.text();
        };
    }
}
