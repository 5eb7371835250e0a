package dev.dimload.service;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.TestHome;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The same commands give the same tables on a Citus cluster as on one server, and on every copy of a dimension. */
class CitusStoriesTest {
    private static final int STEPS = Integer.getInteger("citus.steps", 30);
    private static final int MEMBERS = 30;
    private static final String SHOP = """
            key: code
            snapshot: all_*
            max_deletes: 100%%
            views: true
            columns: {code: {}, area: {scd: %s}, opened: {type: timestamptz, scd: 1}, size: {type: double precision, scd: 6}}
            lookups: {parent_sk: {dimension: shop, from: parent}}""";
    private static final String FACT = """
            kind: fact
            %s
            columns: {n: {type: integer}, day: {type: date}, at: {type: timestamptz}, total: {type: numeric}}
            lookups: {shop_sk: {dimension: shop, from: code}, day_sk: {dimension: days, from: day}}""";
    private static final Map<String, String> FACTS = new TreeMap<>(Map.of(
            "keyed", "key: n\ntime: at\non_duplicate: last",
            "sliced", "replace: [day]\ntime: day",
            "appended", "append: true\ntime: day",
            "timeless", "append: true"));

    @Test
    void referenceDimensionsAndDistributedFacts() {
        new Story(
                        2001,
                        "select create_reference_table('shop'), create_reference_table('days')",
                        "select create_distributed_table('%s', 'n')")
                .play();
    }

    @Test
    void underForeignKeys() {
        new Story(
                        2002,
                        "select create_reference_table('shop'), create_reference_table('days')",
                        "alter table %1$s add foreign key (shop_sk) references shop; select create_distributed_table('%1$s', 'n')")
                .play();
    }

    @Test
    void plainDimensionsAndDistributedFacts() {
        new Story(2003, "", "select create_distributed_table('%s', 'n')").play();
    }

    @Test
    void referenceTablesAlone() {
        new Story(2004, "select create_reference_table('shop')", "select create_reference_table('%s')").play();
    }

    @Test
    void localFactsThatCitusTakesOverForTheirForeignKeys() {
        new Story(
                        2005,
                        "select create_reference_table('shop')",
                        "alter table %s add foreign key (shop_sk) references shop")
                .play();
    }

    /** One random run of commands. The two statements lay out the dimensions and each fact table after their first loads. */
    private static final class Story {
        private final TestHome cluster = new TestHome(TestDatabase.onCluster());
        private final TestHome single = new TestHome();
        private final Random random;
        private final String dimensionLayout;
        private final String factLayout;
        private final List<String> told = new ArrayList<>();
        private int files;

        Story(long seed, String dimensionLayout, String factLayout) {
            this.random = new Random(seed + Long.getLong("citus.seed", 0));
            this.dimensionLayout = dimensionLayout;
            this.factLayout = factLayout;
        }

        void play() {
            try (cluster;
                    single) {
                feed("shop", SHOP.formatted(2));
                feed("days", "{kind: calendar, from: 2024-01-01, to: 2024-01-31}");
                FACTS.forEach((name, mode) -> feed(name, FACT.formatted(mode)));
                load("shop");
                FACTS.keySet().forEach(this::load);
                cluster.execute(dimensionLayout);
                FACTS.keySet().forEach(name -> cluster.execute(factLayout.formatted(name)));
                for (int step = 0; step < STEPS; step++) {
                    takeStep(
                            random.nextBoolean()
                                    ? "shop"
                                    : List.copyOf(FACTS.keySet()).get(random.nextInt(FACTS.size())));
                }
                for (String name : FACTS.keySet()) {
                    both(
                            "load",
                            name,
                            single.write("given/last_2024-01-31.csv", sales()).toString());
                    both("undo", name);
                }
                feed("days", "{kind: calendar, from: 2024-01-01, to: 2024-02-29, fiscal_year_start: 2}");
                feed("shop", SHOP.formatted(1));
                both("replay", "shop");
                feed("shop", SHOP.formatted("2, placeholder: none"));
                both("replay", "shop");
                feed("keyed", FACT.formatted(FACTS.get("keyed")).replace("from: code", "from: code, missing: unknown"));
                both("replay", "keyed");
                both("undo", "timeless");
                FACTS.forEach((name, mode) -> feed(name, FACT.formatted(mode).replace("total:", "till: {}, total:")));
                FACTS.keySet().forEach(name -> both("replay", name));
                both("undo", "timeless", "--dry-run");
                List.of(single, cluster)
                        .forEach(home -> home.execute("alter table shop add notes text; update shop set notes = code"));
                both("erase", "shop", "3");
                both("history", "shop", "3");
                both("check");
            }
        }

        private void takeStep(String feed) {
            List<String> inForce =
                    single.rows("select load_id from dimload.state where feed = '" + feed + "' order by 1");
            int what = inForce.size() < 2 ? 0 : random.nextInt(6);
            if (what < 3) {
                load(feed);
            } else if (what == 3) {
                both("undo", feed);
            } else if (what == 4) {
                both("undo", feed, "--load", inForce.get(random.nextInt(inForce.size())));
            } else {
                both("replay", feed);
            }
        }

        private void load(String feed) {
            String name =
                    (random.nextInt(4) == 0 ? "all_" : "some_") + (char) ('a' + files++ % 26) + "_" + day(20) + ".csv";
            Path file = single.write("given/" + name, feed.equals("shop") ? shops() : sales());
            both("load", feed, file.toString());
        }

        private String shops() {
            return IntStream.range(0, MEMBERS)
                    .filter(code -> code == 0 || random.nextInt(4) > 0)
                    .mapToObj(code -> "%d,a%d,%sT10:00Z,0.%d23456789012345,%s\n"
                            .formatted(
                                    code,
                                    random.nextInt(3),
                                    day(2),
                                    random.nextInt(2),
                                    code == 0 ? "" : random.nextInt(code)))
                    .collect(joining("", "code,area,opened,size,parent\n", ""));
        }

        /** From so few values that many rows are exactly alike, in one file and across files. */
        private String sales() {
            return IntStream.range(0, 60)
                    .mapToObj(row -> {
                        int n = random.nextInt(12);
                        LocalDate day = LocalDate.of(2024, 1, 1 + (n + random.nextInt(2)) % 5 * 4);
                        return "%d,%s,%<sT23:30Z,%d.50,%d,t%d\n".formatted(n, day, random.nextInt(2), n * 3, n % 2);
                    })
                    .collect(joining("", "n,day,at,total,code,till\n", ""));
        }

        private void feed(String name, String yaml) {
            single.feed(name, yaml);
            cluster.feed(name, yaml);
        }

        private void both(String... command) {
            told.add(String.join(" ", command));
            for (TestHome home : List.of(single, cluster)) {
                TestHome.Result result = home.run(command);
                assertThat(result.exit()).as("%s: %s", told, result.all()).isZero();
            }
            for (String table :
                    single.rows("select table_name from information_schema.tables where table_schema = 'public'")) {
                assertThat(rows(cluster, table))
                        .as("%s after %s", table, told)
                        .containsExactlyInAnyOrderElementsOf(rows(single, table));
            }
            String copies = """
                    select count(distinct result) <= 1 and bool_and(success) is not false
                    from pg_dist_partition, run_command_on_placements(logicalrelid, 'select sum(hash_record_extended(t, 0)) from %s t')
                    where logicalrelid::text = 'shop'""";
            assertThat(cluster.rows(copies))
                    .as("the copies of shop after %s", told)
                    .containsExactly("t");
        }

        /** With each version in place of its surrogate key, since a late snapshot numbers its rows in their stored order. */
        private static List<String> rows(TestHome home, String table) {
            Map<String, String> versions = home.rows("select shop_sk, code, valid_from, valid_to from shop").stream()
                    .collect(toMap(
                            row -> StringUtils.substringBefore(row, "|"), row -> StringUtils.substringAfter(row, "|")));
            List<String> columns = home.rows("select attname from pg_attribute where attrelid = '" + table
                    + "'::regclass and attnum > 0 order by attnum");
            List<String> rows = new ArrayList<>();
            for (String row : home.rows("select * from " + table)) {
                String[] cells = row.split("\\|", -1);
                Stream.of("shop_sk", "parent_sk")
                        .map(columns::indexOf)
                        .filter(cell -> cell >= 0)
                        .forEach(cell -> cells[cell] = versions.getOrDefault(cells[cell], cells[cell]));
                rows.add(String.join("|", cells));
            }
            return rows;
        }

        private LocalDate day(int days) {
            return LocalDate.of(2024, 1, 1).plusDays(random.nextInt(days));
        }
    }
}
