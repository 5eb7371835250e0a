package dev.dimload.cli.demo;

import dev.dimload.cli.Workspace;
import dev.dimload.cli.demo.Bundled.Sample;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Delivery;
import dev.dimload.problem.Refusal;
import dev.dimload.service.Engine;
import dev.dimload.service.UserRoutes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;

/** Gets the demo's samples loaded, by this process or by a service that watches the same folders. */
public record SampleDrop(Workspace workspace, Engine engine, Path scratch, boolean polls) {

    private static final int POLLS = 5;
    private static final int LOADS_SEARCHED = 20;

    public static SampleDrop start(Workspace workspace, Feeds examples, Path scratch) {
        // A poll would also set the user's own Camel routes going.
        boolean polls = UserRoutes.files(workspace.home().resolve("routes")).isEmpty();
        return new SampleDrop(
                workspace,
                workspace.start(examples, polls ? Engine.Mode.ONCE : Engine.Mode.COMMAND, result -> {}),
                scratch,
                polls);
    }

    public boolean usesInbox() {
        return polls;
    }

    /** Asks the ledger how they ended, since a running service may have taken some. */
    public List<LoadRecord> load(List<Sample> samples) throws IOException {
        long before = workspace.read(session -> new Ledger(session)
                .recent(null, 1).stream().mapToLong(LoadRecord::id).sum());
        for (Sample sample : samples) {
            deliver(sample);
        }
        for (int poll = 0; poll < POLLS; poll++) {
            if (polls) {
                engine.pollOnce();
            }
            engine.blocked().all().stream().findFirst().ifPresent(problem -> {
                throw problem;
            });
            List<LoadRecord> loads = loadsAfter(before, samples);
            if (loads.size() == samples.size()) {
                return loads;
            }
        }
        throw new Refusal("some samples were not loaded; dimload status shows what is waiting");
    }

    private void deliver(Sample sample) throws IOException {
        if (polls) {
            Path inbox = workspace.inboxes().of(sample.feed()).folder();
            Path hidden = Files.writeString(inbox.resolve("." + sample.name()), sample.content());
            Files.move(hidden, inbox.resolve(sample.name()), StandardCopyOption.ATOMIC_MOVE);
        } else {
            Path file = Files.writeString(scratch.resolve(sample.name()), sample.content());
            engine.load(Delivery.ofFile((RowFeed) engine.feeds().named(sample.feed()), file, Delivery.Options.NONE));
        }
    }

    private List<LoadRecord> loadsAfter(long id, List<Sample> samples) {
        return workspace.read(session -> samples.stream()
                .flatMap(sample -> new Ledger(session)
                        .recent(sample.feed(), LOADS_SEARCHED).stream()
                                .filter(load -> load.id() > id && load.name().equals(sample.name()))
                                .limit(1))
                .sorted(Comparator.comparingLong(LoadRecord::id))
                .toList());
    }
}
