package dev.dimload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.TestHome.Result;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
    @AutoClose
    private final TestHome home = new TestHome();

    @Test
    void inAnEmptyHomeItWritesTheFeedsAndLoadsEverySampleThroughTheInbox() {
        Result demo = home.run("demo");

        assertThat(demo.exit()).as(demo.all()).isZero();
        assertThat(demo.out().lines().findFirst().orElseThrow())
                .contains(home.database().name());
        assertThat(home.files("routes"))
                .containsExactly(
                        "calendar.yaml",
                        "client.yaml",
                        "customer.yaml",
                        "employee.yaml",
                        "feed.schema.json",
                        "person.yaml",
                        "sale.yaml");
        assertThat(home.files("inbox/sale/done"))
                .containsExactly("10_sale_2024-03-05.csv", "15_sale_2024-03-06.csv", "5_sale_2024-03-04.csv");
        assertThat(demo.out())
                .contains(
                        """
                grouped_by       region     its_sales  region_total
                ---------------  ---------  ---------  ------------
                previous_region  West          250.00        300.00
                region           Northwest     250.00        250.00
                """,
                        "4  C104         (not yet known)          t\n",
                        "4  C104         Latecomer Lamps  South   f\n");
        assertThat(home.run("check").exit()).isZero();
    }

    @Test
    void aSecondRunSkipsEverySampleAndShowsTheSameHistory() {
        String first = home.run("demo").out();
        Result second = home.run("demo");

        assertThat(second.exit()).as(second.all()).isZero();
        assertThat(second.out())
                .contains(first.substring(first.indexOf("== Types 0"), first.indexOf("== A sale that")));
        assertThat(home.rows("select status, count(*) from dimload.load group by 1 order by 1"))
                .containsExactly("loaded|15", "skipped|15");
    }

    @Test
    void feedsTablesAndWaitingFilesOfTheUsersAreLeftAlone() {
        String own = "{key: [id], columns: {id: {}}}\n";
        home.feed("customer", own).feed("shop", own);
        home.write("inbox/shop/waiting.csv", "id\n1\n");
        home.execute("create table dim_person (person_id int)");

        Result demo = home.run("demo");

        assertThat(demo.exit()).as(demo.all()).isZero();
        assertThat(demo.out().lines().filter(line -> line.startsWith("Leaving")))
                .containsExactly(
                        "Leaving out the example customer: the feed of that name is your own.",
                        "Leaving out the example person: the table public.dim_person is there already, and the demo did not make it.",
                        "Leaving out the example sale: it needs the example customer.");
        assertThat(home.read("routes/customer.yaml")).isEqualTo(own);
        assertThat(home.files("inbox/shop")).containsExactly("waiting.csv");
        assertThat(home.rows("select distinct feed from dimload.load order by 1"))
                .containsExactly("client", "employee");
    }

    @Test
    void theUsersCamelRoutesAreNotPolled() {
        home.write("elsewhere/a.csv", "id\n1\n");
        home.write("routes/mine.camel.yaml", """
                - route:
                    from:
                      uri: "file:%s?initialDelay=0"
                      steps:
                        - to: direct:load-client
                """.formatted(home.path().resolve("elsewhere")));

        assertThat(home.run("demo").exit()).isZero();
        assertThat(home.files("elsewhere")).containsExactly("a.csv");
        assertThat(home.rows("select status, count(*) from dimload.load group by 1"))
                .containsExactly("loaded|15");
    }
}
