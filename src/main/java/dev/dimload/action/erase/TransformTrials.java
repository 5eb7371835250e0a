package dev.dimload.action.erase;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.RowSettings;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Formats;
import dev.dimload.source.Header;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Lineage;
import dev.dimload.source.query.Transform;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a feed's transform on rows, to see what it makes of the erased members. It keeps nothing. */
final class TransformTrials implements AutoCloseable {
    private final Session session;
    private final RowSettings settings;
    private final Formats formats;
    private final ErasureSearch search;
    private final Transform.Select select;

    /**
     * What the transform made.
     *
     * @param unerased a digest of all that is not erased
     * @param memberRows the rows of erased members
     * @param firstKey the parts of the first row's key
     * @param dropsRows whether it gave fewer rows than it got
     */
    record Result(long unerased, List<MemberRow> memberRows, List<String> firstKey, boolean dropsRows) {}

    /** A member's cells in the columns that are erased, and in the others. */
    record MemberRow(ErasedMembers.Erased member, List<String> erased, List<String> unerased) {}

    TransformTrials(KeptInputs inputs, ErasureSearch search) {
        this.settings = inputs.feed().settings();
        this.select = Transform.Select.of(settings, Instant.now());
        this.formats = inputs.formats();
        this.search = search;
        this.session = new Session(inputs.session().database());
    }

    /** What each column that the feed reads is made of. Nothing where the transform does not fit the file. */
    Optional<List<Lineage>> lineage(Header file) {
        return attempt(() -> Transform.lineage(session.connection(), file, settings, search.headers()));
    }

    /** Nothing where the transform fails. */
    Optional<Result> run(SourceFile source) throws IOException {
        try (Rows file = formats.open(source)) {
            return run(file);
        }
    }

    private Optional<Result> run(Rows file) {
        return attempt(() -> {
            Transform.Result made = Transform.apply(
                    session.connection(), select, file, settings, search.requiringKeyOnly(), misshapen -> {});
            try (Rows result = made.rows()) {
                return read(result, made.made() < made.incoming());
            }
        });
    }

    private <T> Optional<T> attempt(FailableSupplier<T, SQLException> trial) {
        session.update("savepoint trial");
        try {
            return Optional.of(trial.get());
        } catch (SQLException | Refusal failure) {
            return Optional.empty();
        } finally {
            session.update("rollback to savepoint trial");
        }
    }

    /** As if the file had only these rows. */
    Optional<Result> run(Rows file, List<SourceRow> rows) {
        Iterator<SourceRow> next = rows.iterator();
        return run(new Rows(file.header()) {
            @Override
            protected @Nullable SourceRow readNext() {
                return next.hasNext() ? next.next() : null;
            }

            @Override
            public Notation notation(int position) {
                return file.notation(position);
            }

            @Override
            public String place(long line) {
                return file.place(line);
            }

            @Override
            public void close() {}
        });
    }

    private Result read(Rows result, boolean dropsRows) {
        MemberFinder finder = search.finderIn(result);
        RowScrubber scrubber = search.scrubberOf(result);
        List<MemberRow> memberRows = new ArrayList<>();
        List<String> firstKey = List.of();
        // A member's rows that differed only in erased values may well become one.
        Set<Long> ofMembers = new HashSet<>();
        long unerased = 0;

        while (result.hasNext()) {
            SourceRow row = result.next();
            firstKey = firstKey.isEmpty() ? finder.keyAsWritten(row) : firstKey;
            ErasedMembers.Erased member = finder.memberOf(row).orElse(null);
            List<String> staying = scrubber.unerased(row, member);
            long digest = Hashing.komihash5_0().hashCharsToLong(String.join("\n", staying));
            unerased += member == null || ofMembers.add(digest) ? digest : 0;
            if (member != null) {
                memberRows.add(new MemberRow(member, scrubber.erasedCells(row, member), staying));
            }
        }
        return new Result(unerased, memberRows, firstKey, dropsRows);
    }

    @Override
    public void close() {
        session.close();
    }
}
