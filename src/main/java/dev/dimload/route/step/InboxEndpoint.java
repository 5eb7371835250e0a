package dev.dimload.route.step;

import dev.dimload.inbox.Inbox;
import dev.dimload.problem.Problems;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.file.FileConsumer;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileOperations;
import org.apache.camel.spi.ScheduledPollConsumerScheduler;
import org.jspecify.annotations.Nullable;

/** Camel File on one feed's folder. A poll lists it once, and delivers the files that are ready in their order of loading. */
public final class InboxEndpoint extends FileEndpoint {
    private final ClaimThenArchive strategy;
    private final Consumer<Runnable> aroundPoll;
    private final @Nullable ScheduledPollConsumerScheduler scheduler;

    /** Without a scheduler it polls only when it is told to. {@code aroundPoll} runs each poll, or skips it. */
    public InboxEndpoint(
            CamelContext camel,
            Inbox inbox,
            ClaimThenArchive strategy,
            @Nullable ScheduledPollConsumerScheduler scheduler,
            Consumer<Runnable> aroundPoll) {
        super("file:dimload-" + inbox.folder().getFileName(), camel.getComponent("file"));
        this.strategy = strategy;
        this.aroundPoll = aroundPoll;
        this.scheduler = scheduler;
        setFile(inbox.folder().toFile());
        setProcessStrategy(strategy);
        setSynchronous(true);
        setStartScheduler(scheduler != null);
    }

    @Override
    protected FileConsumer newFileConsumer(Processor route, GenericFileOperations<File> operations) {
        return new FileConsumer(this, route, operations, strategy) {
            /** Polls of a feed run one at a time, whoever starts them. */
            @Override
            protected int poll() {
                synchronized (strategy) {
                    aroundPoll.accept(() -> {
                        do {
                            pollOnce();
                        } while (strategy.mustListAgain());
                    });
                }
                return 0;
            }

            private void pollOnce() {
                try {
                    super.poll();
                } catch (Exception e) {
                    throw Problems.explain(e);
                }
            }

            @Override
            protected boolean pollDirectory(Exchange dynamic, String folder, List<GenericFile<File>> files, int depth) {
                strategy.list().forEach(file -> files.add(asGenericFile(folder, file.toFile(), null, false)));
                return true;
            }
        };
    }

    /** Camel gives a consumer only the scheduler that its endpoint's URI names. */
    @Override
    public FileConsumer createConsumer(Processor route) throws Exception {
        FileConsumer consumer = super.createConsumer(route);
        consumer.setScheduler(scheduler);
        return consumer;
    }
}
