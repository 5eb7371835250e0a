package dev.dimload.service;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded dimension and fact files, with late files, snapshots, updated facts and members that only facts know. */
final class SoakFiles {
    static final String MEMBER = """
            key: [id]
            snapshot: "*full*"
            max_deletes: 100%
            columns:
              id: {type: integer}
              segment: {scd: 2}
              email: {scd: 1}
              region: {scd: 3, previous: [previous_region]}
            source: {settle: 100ms}
            """;

    private static final LocalDate FIRST_DAY = LocalDate.of(2023, 1, 1);
    private static final int ROWS = 1500;

    record Drop(String feed, String name, String content) {}

    private SoakFiles() {}

    static List<Drop> make(int count, Random random) {
        int days = count / 2;
        List<Integer> arrival = new ArrayList<>(IntStream.range(0, days).boxed().toList());
        for (int day = 3; day < days; day += 5) {
            Collections.swap(arrival, day, Math.min(days - 1, day + 1 + random.nextInt(6)));
        }
        List<Drop> files = new ArrayList<>();
        for (int turn = 0; turn < days; turn++) {
            files.add(members(turn, arrival.get(turn), random));
            files.add(sales(turn, random));
        }
        return files;
    }

    private static Drop members(int turn, int day, Random random) {
        boolean full = day % 4 == 0;
        String rows = IntStream.rangeClosed(1, ROWS + 10 * day)
                .filter(id -> random.nextInt(100) < (full ? 97 : 40))
                .mapToObj(id -> "%d,s%d,e%d,r%d\n".formatted(id, (id + day) / 9, (id + day) / 13, (id + day) / 17 % 3))
                .collect(joining());
        return new Drop(
                "member",
                "m%d_%s_%s.csv".formatted(turn, full ? "full" : "part", FIRST_DAY.plusDays(day)),
                "id,segment,email,region\n" + rows);
    }

    private static Drop sales(int turn, Random random) {
        String rows = IntStream.range(0, ROWS)
                .mapToObj(row -> "%d,%s,%d\n"
                        .formatted(
                                turn * (ROWS - 100) + row,
                                FIRST_DAY.plusDays(turn + 2 - random.nextInt(10)),
                                1 + random.nextInt(ROWS + 10 * turn + 50)))
                .collect(joining());
        return new Drop("sale", "s" + turn + ".csv", "id,sold_on,member\n" + rows);
    }
}
