package dev.dimload.action.erase;

import static java.util.stream.Collectors.toSet;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.history.Outcome;
import dev.dimload.inbox.Archive;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.InputCopies;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.Erasures;
import dev.dimload.ledger.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOPredicate;

/**
 * Takes erased values out of what dimload wrote about loads: samples, messages, reasons and reports. It gives the files
 * that it could not rewrite.
 */
final class TextScrubber {
    private final Erasures erasures;
    private final Inbox inbox;
    private final ErasedText text;

    TextScrubber(KeptInputs inputs, ErasedText text) {
        this.erasures = new Erasures(inputs.session(), inputs.feed().name());
        this.inbox = inputs.inbox();
        this.text = text;
    }

    /** The values to look for are learnt from a load's input. Where that is gone or unreadable, all that it quotes must go. */
    List<UncleanFile> ofAllLoads(List<InputScan> inputs) {
        List<Path> searched = inputs.stream()
                .filter(InputScan::wasSearched)
                .map(InputScan::file)
                .toList();
        Set<Path> reasonsOfSearched = searched.stream().map(Archive::reason).collect(toSet());

        erasures.scrubSamples(0, text::covers);
        erasures.scrubSentences(
                0, load -> text.scrub(load, reasonsOfSearched.contains(Archive.reason(inbox.archived(load)))));
        Set<Optional<Long>> idsOfSearched = searched.stream().map(Archive::idIn).collect(toSet());
        List<UncleanFile> unclean =
                scrubReports(inbox.reportFiles(), report -> idsOfSearched.contains(Archive.idIn(report)));
        for (Path reason : inbox.reasonFiles()) {
            rewrite(reason, draft -> {
                        String old = Files.readString(reason);
                        String scrubbed = text.scrubError(old, reasonsOfSearched.contains(reason));
                        Files.writeString(draft, scrubbed);
                        return !scrubbed.equals(old);
                    })
                    .ifPresent(unclean::add);
        }
        return unclean;
    }

    /** For a load that has just ended, and whose reason is yet to be written. */
    List<UncleanFile> ofArriving(LoadRecord load, InputScan input) {
        erasures.scrubSamples(load.id(), text::covers);
        erasures.scrubSentences(load.id(), stored -> text.scrub(stored, input.wasSearched()));
        return scrubReports(inbox.reportsOf(load.id()), any -> input.wasSearched());
    }

    private List<UncleanFile> scrubReports(List<Path> reports, Predicate<Path> isOfSearched) {
        List<UncleanFile> unclean = new ArrayList<>();
        for (Path report : reports) {
            boolean isOfRejects = String.valueOf(report.getFileName()).contains(Outcome.REJECTED.label());
            UnaryOperator<List<String>> scrub =
                    isOfRejects && !isOfSearched.test(report) ? text::scrubUnsearchedReject : text::scrubReportRow;
            rewrite(report, draft -> Reports.rewrite(report, draft, scrub)).ifPresent(unclean::add);
        }
        return unclean;
    }

    /** {@code write} fills a draft, and tells whether that differs from the file. */
    private Optional<UncleanFile> rewrite(Path file, IOPredicate<Path> write) {
        try {
            Path draft = new InputCopies(inbox).newReplacement(file);
            try {
                if (write.test(draft)) {
                    InputCopies.replace(draft, file);
                }
            } finally {
                Files.deleteIfExists(draft);
            }
            return Optional.empty();
        } catch (IOException | UncheckedIOException failure) {
            return Optional.of(new UncleanFile(file, "it cannot be read or rewritten"));
        }
    }
}
