package dev.dimload.fact;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.time.LocalDateTime;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.LongRange;

/** Holds the SQL that re-points stored facts to {@link VersionSelector}, which picks for the facts that are being loaded. */
class RepointingProperties {
    private static final int MEMBERS = 60;
    private static final int DAYS = 6;

    @Property(tries = 4, seed = "20240303", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aStoredFactEndsUpOnTheVersionThatANewFactWouldTake(@ForAll @LongRange(min = 1L << 40) long seed) {
        Random random = new Random(seed);
        try (TestHome home = new TestHome()) {
            // Dated by the day, so that changes within one leave empty intervals and versions with the same start.
            home.execute(
                    "create table shop (shop_sk serial primary key, code text, area text, valid_from date, valid_to date, is_current boolean, is_inferred boolean)");
            home.feed(
                    "shop",
                    "{key: code, effective: {column: at}, delete: {column: op, values: D}, columns: {code: {}, area: {}}}");
            home.feed(
                    "sale",
                    "{kind: fact, append: true, time: at, columns: {batch: {}, code: {}, at: {type: timestamp}}, lookups: {shop_sk: {dimension: shop}}}");
            home.load("sale", "first.csv", facts(0));
            for (int file = 1; file <= 5; file++) {
                home.load(
                        "shop",
                        file + ".csv",
                        IntStream.range(0, 2 * MEMBERS)
                                .mapToObj(row -> "%d,%d,%s,%s\n"
                                        .formatted(
                                                row / 2,
                                                random.nextInt(3),
                                                random.nextInt(8) == 0 ? "D" : "",
                                                time(random.nextInt(2 * DAYS))))
                                .collect(joining("", "code,area,op,at\n", "")));
                home.load("sale", file + ".csv", facts(file));

                assertThat(home.rows("select code, at from sale group by 1, 2 having count(distinct shop_sk) > 1"))
                        .as("after file %d", file)
                        .isEmpty();
            }
        }
    }

    private static String facts(int batch) {
        return IntStream.range(0, MEMBERS * 2 * DAYS)
                .mapToObj(row -> batch + "," + row % MEMBERS + "," + time(row / MEMBERS) + "\n")
                .collect(joining("", "batch,code,at\n", ""));
    }

    private static String time(int halfDays) {
        return LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(12L * halfDays).toString();
    }
}
