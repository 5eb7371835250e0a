package dev.dimload.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** The same small piece of work beside a past of one size, and beside ten times that. Its cost should not grow. */
final class Ageing {
    private static final int TRIES = 15;
    private static final LocalDate FIRST_DAY = LocalDate.of(2001, 1, 1);
    private static final String TIERS =
            "key: [id]\nsource: {settle: 0s}\ncolumns: {id: {type: bigint}, born: {scd: 0}, tier: {}}\n";
    private static final String LOG =
            "key: [id]\neffective: {column: at, sequence: lsn}\nsource: {settle: 0s}\ncolumns: {id: {type: bigint}, tier: {}}\n";
    private static final String STAFF = """
            key: [id]
            source: {settle: 0s}
            columns: {id: {type: bigint}, boss: {type: bigint}}
            lookups: {boss_sk: {dimension: %s, from: [boss]}}
            """;

    private final Rig rig;

    /** Fills a feed with a past of this size, and gives the files whose loads are timed. */
    private interface Scenario {
        List<Path> prepare(Rig.Service service, String feed, int size) throws Exception;
    }

    Ageing(Rig rig) {
        this.rig = rig;
    }

    void run() throws Exception {
        measure("a late file, by later loads", 200, feed -> TIERS, this::lateFile);
        measure("a small unchanged file with Type 0, by versions", 20, feed -> TIERS, this::unchangedFile);
        measure("a change log's file, by changes of its members", 20, feed -> LOG, this::changeLog);
        measure("a file, by files in done/", 10_000, feed -> TIERS, this::fullArchive);
        measure("a hierarchy's small file, by members", 30_000, STAFF::formatted, this::hierarchy);
        measurePages(10_000);
    }

    /** The ledger is filled with copies of one load's line, since so many real loads would take half an hour. */
    private void measurePages(int loads) throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        rig.feed("busy", TIERS);
        try (Rig.Service service = rig.service(port)) {
            service.load("busy", days("busy", 0, 1, day -> tiers("first")).get(0));
            for (int past : List.of(loads, 10 * loads)) {
                rig.sql("""
                        insert into dimload.load
                        select copy.* from (select l as line from dimload.load l where feed = 'busy' limit 1) first,
                             generate_series(1, %d - (select count(*) from dimload.load where feed = 'busy')) n,
                             jsonb_populate_record(line, jsonb_build_object(
                                 'id', nextval('dimload.load_id_seq') + 0 * n, 'claim', null, 'name', n || '.csv')) copy""".formatted(past));
                rig.sql("vacuum analyze");
                for (String page : List.of("/", "/metrics")) {
                    double millis = medianMillis(URI.create("http://127.0.0.1:" + port + page));
                    System.out.printf(Locale.ROOT, "%-50s %5.0f ms at %d%n", page + ", by loads", millis, past);
                }
            }
        }
    }

    /** Of the later half of the requests, since the first ones only warm the service. */
    private static double medianMillis(URI page) throws IOException {
        double[] millis = new double[TRIES];
        for (int request = -TRIES; request < TRIES; request++) {
            long start = System.nanoTime();
            IOUtils.toByteArray(page);
            millis[Math.max(request, 0)] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[TRIES / 2];
    }

    private void measure(String what, int size, UnaryOperator<String> definition, Scenario scenario) throws Exception {
        List<Double> millis = new ArrayList<>();
        for (int past : List.of(size, 10 * size)) {
            String feed = "f" + Integer.toHexString(what.hashCode()) + "_" + past;
            rig.feed(feed, definition.apply(feed));
            try (Rig.Service service = rig.service()) {
                List<Path> timed = scenario.prepare(service, feed, past);
                rig.sql("vacuum analyze");
                service.load(feed, timed.toArray(Path[]::new));
            }
            millis.add(Double.valueOf(rig.value(
                    "select percentile_cont(0.5) within group (order by millis) from (select millis from dimload.load order by id desc limit %d) timed"
                            .formatted(TRIES))));
        }
        System.out.printf(
                Locale.ROOT,
                "%-50s %5.0f ms at %d, %5.0f ms at %d%n",
                what,
                millis.get(0),
                size,
                millis.get(1),
                10 * size);
    }

    private List<Path> lateFile(Rig.Service service, String feed, int loads) throws IOException {
        service.load(feed, days(feed, TRIES, loads, day -> tiers("same")).toArray(Path[]::new));
        return days(feed, 0, TRIES, day -> tiers("late" + day));
    }

    private List<Path> unchangedFile(Rig.Service service, String feed, int versions) throws IOException {
        service.load(feed, days(feed, 0, versions, day -> tiers("t" + day)).toArray(Path[]::new));
        return days(feed, versions, TRIES, day -> tiers("t" + (versions - 1)));
    }

    private List<Path> changeLog(Rig.Service service, String feed, int changes) throws IOException {
        IntFunction<String> log =
                day -> rows("id,at,lsn,tier", 100, id -> id + "," + FIRST_DAY.plusDays(day) + "," + day + ",t" + day);
        service.load(feed, days(feed, 0, changes, log).toArray(Path[]::new));
        return days(feed, changes, TRIES, log);
    }

    private List<Path> fullArchive(Rig.Service service, String feed, int files) throws IOException {
        service.load(feed, days(feed, 0, 100, day -> tiers("t" + day)).toArray(Path[]::new));
        for (int file = 0; file < files; file++) {
            Files.createFile(service.inbox().resolve(feed).resolve("done").resolve("old_" + file + ".csv"));
        }
        return days(feed, 100, TRIES, day -> tiers("t" + day));
    }

    private List<Path> hierarchy(Rig.Service service, String feed, int members) throws IOException {
        service.load(
                feed,
                days(feed, 0, 1, day -> rows("id,boss", members, id -> id + "," + id / 10))
                        .get(0));
        return days(feed, 1, TRIES, day -> rows("id,boss", 100, id -> (1000 + id) + "," + day));
    }

    private static String tiers(String tier) {
        return rows("id,born,tier", 100, id -> id + ",1980," + tier);
    }

    private static String rows(String header, int count, IntFunction<String> row) {
        return IntStream.range(0, count).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
    }

    private List<Path> days(String feed, int first, int count, IntFunction<String> content) throws IOException {
        Path folder = Files.createDirectories(rig.file(feed));
        List<Path> files = new ArrayList<>();
        for (int day = first; day < first + count; day++) {
            files.add(Files.writeString(folder.resolve(FIRST_DAY.plusDays(day) + ".csv"), content.apply(day)));
        }
        return files;
    }
}
