package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transform that reads the clock, or another function that gives something else each time. */
class TransformClockTest extends WithHome {
    @Test
    void aTransformsClockShowsTheTimeOfItsLoad() {
        String feed =
                "{kind: fact, key: n, columns: {n: {}, seen: {type: timestamptz}}, source: {transform: 'select n, %s as seen from incoming'}}";
        home.feed("sale", feed.formatted("now()")).load("sale", "1.csv", "n\n1\n");
        assertThat(succeeds("replay", "sale")).contains("no difference");
        home.execute("update dimload.load set started_at = '2024-03-01 12:00Z'");
        home.feed("sale", feed.formatted("current_date"));

        succeeds("replay", "sale");

        assertThat(home.rows("select n, seen::date from sale")).containsExactly("1|2024-03-01");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n, today::text as seen from incoming, current_date today",
                "n, at::date as seen from incoming cross join now() at",
                "n, pg_catalog.now()::date as seen from incoming",
                "n, (''2000-01-01''::date + age(''2000-01-01''::date))::date as seen from incoming"
            })
    void theClockShowsThatTimeHoweverItIsRead(String select) {
        home.feed(
                "sale",
                "{kind: fact, key: n, columns: {n: {}, seen: {}}, source: {transform: 'select %s'}}".formatted(select));
        home.load("sale", "1.csv", "n\n1\n");
        home.execute("update dimload.load set started_at = '2024-03-01 12:00Z'");

        succeeds("replay", "sale", "--force");

        assertThat(home.rows("select n, seen from sale")).containsExactly("1|2024-03-01");
    }

    @Test
    void aWordOfTheClockMayBeAName() {
        home.feed(
                "sale",
                "{kind: fact, key: n, columns: {n: {}}, source: {transform: 'select n, n localtime from incoming'}}");

        home.load("sale", "1.csv", "n\n1\n");

        assertThat(home.rows("table sale")).containsExactly("1");
    }

    @Test
    void aTransformThatNeverGivesTheSameOverwritesNothing() {
        home.feed(
                "sale",
                "{kind: fact, key: n, columns: {n: {}, id: {}}, source: {transform: 'select n, gen_random_uuid() as id from incoming'}}");
        home.load("sale", "1.csv", "n\n1\n");
        List<String> before = home.rows("table sale");

        assertThat(refused("replay", "sale")).contains("a function that it calls");

        assertThat(home.rows("table sale")).isEqualTo(before);
    }
}
