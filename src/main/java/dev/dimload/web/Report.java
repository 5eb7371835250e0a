package dev.dimload.web;

import dev.dimload.ledger.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;

/** A CSV file that a load wrote. A request only picks among these, and no part of it goes into a path. */
public record Report(long load, String outcome, Path file) {

    static List<Report> of(Site site, LoadRecord load) {
        return site.inbox(load.receipt().feed()).reportsOf(load.id()).stream()
                .filter(file -> !Files.isSymbolicLink(file))
                .map(file -> new Report(
                        load.id(), String.valueOf(file.getFileName()).replaceAll("^\\d+_|\\.csv$", ""), file))
                .toList();
    }

    static Reply download(Site site, Request request) {
        return of(site, site.load(request.loadId())).stream()
                .filter(report -> report.outcome().equals(request.part("outcome")))
                .findFirst()
                .orElseThrow(() -> new Unanswerable(Notice.notFound("This load has no such report.")))
                .reply();
    }

    public String link() {
        return Links.load(load) + "/reports/" + outcome;
    }

    public String name() {
        return String.valueOf(file.getFileName());
    }

    public long size() {
        return file.toFile().length();
    }

    private Reply reply() {
        try {
            return new Reply(
                    200,
                    Map.of(
                            Exchange.CONTENT_TYPE,
                            "text/csv; charset=utf-8",
                            "Content-Disposition",
                            "attachment; filename=\"" + name() + "\""),
                    // Whoever may write to the inbox must not be able to publish other files through it.
                    Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
