package dev.dimload.action.erase;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.action.keep.TransformRerun;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.InputCopies;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.TransformDigest;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Overwrites the cells that a scan has found in a kept input. The file then loads as it did, less the erased values. */
final class InputScrubber {
    private final InputScanner scanner;
    private final KeptInputs inputs;
    private final ErasedText text;

    InputScrubber(InputScanner scanner) {
        this.scanner = scanner;
        this.inputs = scanner.inputs();
        this.text = scanner.search().text();
    }

    /** Puts a scrubbed copy in the file's place, and tells why values may remain. A file may be no {@code load}'s input. */
    Optional<String> apply(InputScan scan, Optional<LoadRecord> load) {
        return editCells(scan, load).or(() -> remainsOutsideRows(scan));
    }

    private Optional<String> editCells(InputScan scan, Optional<LoadRecord> load) {
        if (scan.edits().isEmpty()) {
            return Optional.ofNullable(scan.obstacle());
        }
        Path draft = null;
        try {
            draft = new InputCopies(inputs.inbox()).newReplacement(scan.file());
            inputs.formats().rewrite(scan.source(), scan.edits().byLine(), draft);
            InputScan again =
                    scanner.scan(draft, scan.source().name(), scan.source().isQueryResult());
            if (!Objects.equals(again.shape(), scan.shape())
                    || !again.edits().isEmpty()
                    || !scanner.transformsAlike(scan, again)) {
                return Optional.of("with those cells blank it would no longer load as it did");
            }
            if (load.isPresent()) {
                // Committed before the file is replaced, so that a replay knows it in either form.
                enterRewritten(load.get(), scan.file(), draft);
                inputs.session().commit();
            }
            InputCopies.replace(draft, scan.file());
            return Optional.ofNullable(again.obstacle());
        } catch (IOException | UncheckedIOException | Refusal failure) {
            return Optional.of("it cannot be rewritten: "
                    + text.scrub(Problems.explain(failure).getMessage()));
        } finally {
            if (draft != null) {
                FileUtils.deleteQuietly(draft.toFile());
            }
        }
    }

    /** The transform makes other rows of the scrubbed file. If it already did of the old one, a replay must still learn of that. */
    private void enterRewritten(LoadRecord load, Path old, Path scrubbed) {
        Inputs ledger = new Inputs(inputs.session());
        ledger.addHash(load.id(), FileContent.of(scrubbed).hash());
        TransformDigest transformed = ledger.of(load).transformed();
        if (transformed != null) {
            TransformRerun rerun = new TransformRerun(inputs, load, transformed);
            if (rerun.digestOf(old).equals(Optional.of(transformed.rows()))) {
                rerun.digestOf(scrubbed).ifPresent(digest -> ledger.replaceResultDigest(load.id(), digest));
            }
        }
    }

    /** Asked of every file, since a workbook may have the member on another sheet alone. */
    private Optional<String> remainsOutsideRows(InputScan scan) {
        if (scan.shape() == null) {
            return Optional.empty();
        }
        try {
            SourceFile scrubbed = scanner.source(
                    scan.file(), scan.source().name(), scan.source().isQueryResult());
            return inputs.formats()
                    .findOutsideRows(scrubbed, text.valuesAndKeys())
                    .map(place -> "the member's key or values may also be in " + text.scrub(place));
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return Optional.of("not all of it can be searched");
        }
    }
}
