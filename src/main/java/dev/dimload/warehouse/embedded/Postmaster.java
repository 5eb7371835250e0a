package dev.dimload.warehouse.embedded;

import dev.dimload.problem.Problems;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a server says of itself in {@code postmaster.pid}. */
public record Postmaster(ProcessHandle process, int port, boolean ready) {
    static final String FILE = "postmaster.pid";

    private static final int PORT_LINE = 3;
    private static final int STATUS_LINE = 7;

    /** The live server of a data folder, if it has one. */
    public static Optional<Postmaster> of(Path data, Programs programs) {
        List<String> lines;
        try {
            lines = Files.readAllLines(data.resolve(FILE), StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw Problems.explain(e);
        }
        if (lines.size() <= PORT_LINE || !lines.get(0).matches("\\d{1,10}")) {
            return Optional.empty();
        }
        boolean ready = lines.size() > STATUS_LINE && lines.get(STATUS_LINE).startsWith("ready");
        return ProcessHandle.of(Long.parseLong(lines.get(0)))
                .filter(programs::owns)
                .map(process -> new Postmaster(
                        process, Integer.parseInt(lines.get(PORT_LINE).strip()), ready));
    }
}
