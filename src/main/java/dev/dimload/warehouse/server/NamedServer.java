package dev.dimload.warehouse.server;

import dev.dimload.problem.Problems;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server that someone else runs. The home remembers it, so that a forgotten variable cannot split the history. */
record NamedServer(Path folder, DatabaseUrl address) implements Server {
    private static final Logger LOG = LoggerFactory.getLogger(NamedServer.class);
    private static final String MARKER = "named-warehouse";

    static void refuseIfEverUsed(Path folder) {
        Path marker = folder.resolve(MARKER);
        if (!Files.exists(marker)) {
            return;
        }
        try {
            throw new WrongSetup("this home has used the warehouse "
                    + Files.readString(marker).strip()
                    + ", and none is named now: set " + DatabaseSetting.VARIABLE
                    + " to its URL, or to the word embedded for the embedded database");
        } catch (IOException e) {
            throw Problems.explain(e);
        }
    }

    @Override
    public void reached() {
        try {
            Files.writeString(Files.createDirectories(folder).resolve(MARKER), address + "\n");
        } catch (IOException e) {
            // A home that cannot be written cannot start an embedded database either.
            LOG.debug("Cannot note the warehouse in {}", folder, e);
        }
    }

    @Override
    public String describe() {
        return address.toString();
    }

    @Override
    public String clientUrl() {
        return address.forClients();
    }
}
