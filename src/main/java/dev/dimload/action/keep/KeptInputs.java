package dev.dimload.action.keep;

import dev.dimload.feed.RowFeed;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.InputCopies;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Formats;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** A feed's archive as the inputs of its loads. The session must hold the feed's lock. */
public record KeptInputs(Session session, RowFeed feed, Inbox inbox, Formats formats) {

    /** A load's file, and what it held when it was found. */
    public record Found(Inputs.Input input, Path path, FileContent content) {}

    /** Each load's file, by its content: where it was archived, else anywhere in the archive or under {@code folder}. */
    public List<Found> find(List<Inputs.Input> inputs, @Nullable Path folder) {
        Map<Path, FileContent> hashed = new HashMap<>();
        List<Found> found = new ArrayList<>();
        List<Inputs.Input> missing = new ArrayList<>();
        for (Inputs.Input input : inputs) {
            Stream<Supplier<Stream<Path>>> places = Stream.of(
                    () -> Stream.of(inbox.archived(input.load())),
                    () -> folder == null ? Stream.empty() : Inbox.inputsUnder(folder),
                    () -> Inbox.inputsUnder(inbox.done())
                            .filter(file ->
                                    file.endsWith(inbox.archived(input.load()).getFileName())));
            places.flatMap(Supplier::get)
                    .filter(file -> Inbox.isInput(file) && Files.isReadable(file))
                    .map(file -> new Found(input, file, hashed.computeIfAbsent(file, FileContent::of)))
                    .filter(file -> input.hasContent(
                            file.content().hash(), file.content().unpackedHash()))
                    .findFirst()
                    .ifPresentOrElse(found::add, () -> missing.add(input));
        }
        if (!missing.isEmpty()) {
            throw new Refusal(
                    "%s%s; if you have %s elsewhere, name that folder with --files",
                    whyMissing(missing.get(0)),
                    missing.size() == 1
                            ? ""
                            : ", and " + MessageText.count(missing.size() - 1, "later input")
                                    + " cannot be found either",
                    missing.size() == 1 ? "it" : "them");
        }
        return found;
    }

    /** The other folders of {@code inbox/} that hold files of this feed's loads, as one does if only the feed file was renamed. */
    public List<Path> formerInboxes() {
        File[] folders = inbox.folder().resolveSibling("").toFile().listFiles(File::isDirectory);
        List<LoadRecord> loads = new Ledger(session)
                .recent(feed.name(), Integer.MAX_VALUE).stream()
                        .filter(load -> Files.notExists(inbox.archived(load)))
                        .toList();
        return Stream.of(ArrayUtils.nullToEmpty(folders, File[].class))
                .map(folder -> new Inbox(folder.toPath()))
                .filter(other -> loads.stream().map(other::archived).anyMatch(Files::exists))
                .map(Inbox::folder)
                .sorted()
                .toList();
    }

    /** Makes copies of the inputs that were found outside the archive, and holds them for it. */
    public void holdCopies(List<Found> files) {
        InputCopies copies = new InputCopies(inbox);
        for (Found file : files) {
            if (!file.path().startsWith(inbox.done()) && !file.input().filePruned()) {
                copies.hold(copies.copy(file.path()), file.input().load().id());
            }
        }
    }

    private String whyMissing(Inputs.Input input) {
        Path file = inbox.archived(input.load());
        String which = "the input of load " + input.load().id() + ", "
                + MessageText.line(input.load().name());
        if (input.filePruned()) {
            return which + ", was pruned, as keep.files in the feed file says";
        }
        return which
                + (Files.exists(file) ? ", has been changed or cannot be read in " : ", is not in ")
                + inbox.done();
    }
}
