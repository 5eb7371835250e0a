package dev.dimload.action.status;

import dev.dimload.inbox.Archive;
import dev.dimload.inbox.FailureNotes;
import dev.dimload.inbox.Inbox;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.value.MessageText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The failures that nobody has dealt with yet. */
public final class OpenFailures {
    private OpenFailures() {}

    /** Why a load failed, without its file's name. */
    public static String reason(LoadRecord load) {
        String error = String.valueOf(load.error());
        String name = MessageText.line(load.name()) + ": ";
        return error.startsWith(name) ? error.substring(name.length()) : error;
    }

    /**
     * A file's failure is open while it or its note lies in {@code failed/}, and no later file of its name has loaded. One
     * that the ledger does not know, or cannot be asked about, is told from a backup by the reason that lies beside it.
     */
    static List<Concern> ofFiles(String feed, Inbox inbox, Optional<LoadPages> ledger) {
        List<Path> files = inbox.failedFiles();
        List<Path> noted = new FailureNotes(inbox).files();
        Map<Path, LoadRecord> loads = new HashMap<>();
        Set<Long> closed = new HashSet<>();
        if (ledger.isPresent() && files.size() + noted.size() > 0) {
            long[] ids = Stream.concat(files.stream(), noted.stream())
                    .mapToLong(file -> Archive.idIn(file).orElseThrow())
                    .toArray();
            ledger.get().failedAmong(feed, ids).forEach(load -> loads.put(inbox.archived(load), load));
            closed.addAll(ledger.get().replacements(ids).keySet());
        }
        String advice = "mend it in inbox/%s/failed/ and move it back to the inbox, have it sent again, or delete it"
                .formatted(feed);
        List<Concern> open = new ArrayList<>();
        for (Path file : files) {
            String name = String.valueOf(file.getFileName());
            LoadRecord load = loads.get(file);
            if (load != null && !closed.contains(load.id())) {
                open.add(new Concern(Concern.Kind.FAILED_FILE, feed, name, reason(load), advice, load.id()));
            } else if (load == null && Files.exists(Archive.reason(file))) {
                String cause = "the reason is in " + Archive.reason(file).getFileName();
                open.add(new Concern(Concern.Kind.FAILED_FILE, feed, name, cause, advice));
            }
        }
        for (Path file : noted) {
            LoadRecord load = loads.get(file);
            if (load != null && load.receipt().claim() == null && !closed.contains(load.id())) {
                String toClose = "mend the file and load it again under the same name, or delete inbox/%s/failed/%s"
                        .formatted(feed, Archive.reason(file).getFileName());
                open.add(ofLoad(feed, load, toClose));
            }
        }
        return open;
    }

    /** A query's failure is open until its next run, which reads what this one missed. */
    static Optional<Concern> ofQuery(String feed, LoadRecord lastRun) {
        String advice = "mend the query or its data, and wait for its next run or start one with dimload load " + feed;
        return Optional.of(lastRun).filter(run -> run.status() == Status.FAILED).map(run -> ofLoad(feed, run, advice));
    }

    private static Concern ofLoad(String feed, LoadRecord load, String advice) {
        return new Concern(Concern.Kind.FAILED_LOAD, feed, load.name(), reason(load), advice, load.id());
    }
}
