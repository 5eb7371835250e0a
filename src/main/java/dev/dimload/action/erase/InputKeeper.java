package dev.dimload.action.erase;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.inbox.Archive;
import dev.dimload.inbox.InputCopies;
import dev.dimload.ledger.Erasures;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Problem;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the inputs of loads that have just ended to the archive, less the erased members' values. */
public record InputKeeper(KeptInputs inputs) {
    private static final Logger LOG = LoggerFactory.getLogger(InputKeeper.class);

    /**
     * A load without the erased values.
     *
     * @param stored as the ledger has it, which is without its error's cause if its input could not be searched
     * @param told for the log, which must still show the cause of a failure, and so loses only the values that were found
     */
    public record Scrubbed(LoadRecord stored, LoadRecord told) {}

    /** Moves the copies of loads that have committed to {@code done/}, and deletes the others. Ends the session's transaction. */
    public void archiveCopies() {
        inputs.session().rollback();
        new InputCopies(inputs.inbox()).held().forEach((id, copy) -> {
            Optional<LoadRecord> load = new Ledger(inputs.session())
                    .find(id)
                    .map(found -> scrub(found, copy).stored());
            if (load.filter(LoadRecord::keepsInput).isPresent()) {
                Archive.store(inputs.inbox(), copy, load.get());
            } else {
                FileUtils.deleteQuietly(copy.toFile());
            }
        });
    }

    /** The same after a load, whose result stands whatever happens here. */
    public void tryToArchiveCopies() {
        try {
            archiveCopies();
        } catch (Problem | UncheckedIOException failure) {
            LOG.debug("{}: the copy of an input stays in the work folder until the next load", feed(), failure);
        }
    }

    /** Takes the erased members' values out of a file that is about to be archived, and out of its load's reports and sentences. */
    public Scrubbed scrub(LoadRecord load, Path file) {
        Session session = inputs.session();
        if (!(inputs.feed() instanceof DimensionFeed feed)
                || new Erasures(session, feed()).all().stream().noneMatch(erasure -> erasure.holdsFor(load.id()))) {
            return new Scrubbed(load, load);
        }
        DimensionTable dimension;
        try {
            dimension = ErasedColumns.bind(session, feed);
        } catch (WrongSetup misfit) {
            warn(load, misfit.getMessage());
            return new Scrubbed(load, load);
        }
        LoadRecord told = scrub(dimension, load, file);
        return new Scrubbed(new Ledger(session).find(load.id()).orElseThrow(), told);
    }

    private LoadRecord scrub(DimensionTable dimension, LoadRecord load, Path file) {
        Session session = inputs.session();
        ErasureSearch search = new ErasureSearch(dimension, ErasedMembers.of(session, dimension, load.id()));
        ErasedText text = search.text();
        InputScanner scanner = new InputScanner(inputs, search);
        session.commit();
        InputScan scan = scanner.scan(
                file, load.name(), load.receipt().isQuery() && load.receipt().claim() == null);
        new TextScrubber(inputs, text).ofArriving(load, scan).forEach(this::warn);
        session.commit();
        if (load.keepsInput()) {
            new InputScrubber(scanner).apply(scan, Optional.of(load)).ifPresent(why -> warn(load, why));
        }
        return text.scrub(load, true);
    }

    private void warn(LoadRecord load, String why) {
        warn(new UncleanFile(inputs.inbox().archived(load), why));
    }

    private void warn(UncleanFile file) {
        LOG.warn("{}: {}", feed(), file.sentence());
    }

    private String feed() {
        return inputs.feed().name();
    }
}
