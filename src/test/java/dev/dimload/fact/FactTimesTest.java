package dev.dimload.fact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FactTimesTest extends WithHome {
    private static final String SALE =
            "{kind: fact, key: n, time: sold, timezone: %s, columns: {n: {type: integer}, sold: {type: timestamp}}, lookups: {shop_sk: {dimension: shop}}}";
    private static final String SHOP =
            "{key: code, timezone: %s, effective: {column: at}, delete: {column: op, values: D}, columns: {code: {}, area: {}}}";
    private static final String AREAS = "select area from sale join shop using (shop_sk) order by n";

    @ParameterizedTest
    @ValueSource(strings = {"CET", "EET", "WET", "MET"})
    void aZoneThatIsAlsoAnAbbreviationKeepsItsSummerTime(String zone) {
        home.feed("shop", SHOP.formatted(zone)).feed("sale", SALE.formatted(zone));
        home.load("shop", "1.csv", "code,area,op,at\nA,old,,2024-01-01 00:00\n");
        home.load("sale", "1.csv", "n,sold,code\n1,2024-07-01 11:30,A\n2,2024-07-01 12:30,A\n");

        home.load("shop", "2.csv", "code,area,op,at\nA,new,,2024-07-01 12:00\n");

        assertThat(home.rows(AREAS)).containsExactly("old", "new");
    }

    @ParameterizedTest
    @CsvSource({
        "key: n, new=1, 1|shipped;2|ordered;3|paid",
        "replace: [n], new=1, 1|shipped;2|ordered;3|paid",
        "replace: all, duplicate=3, 1|shipped;3|paid"
    })
    void whatALaterDatedFileWroteOrConfirmedStays(String mode, String count, String rows) {
        home.feed("ship", "kind: fact\ncolumns: {n: {type: integer}, state: {}}\n" + mode);
        home.load("ship", "s_2024-02-01.csv", "n,state\n3,paid\n");
        home.load("ship", "s_2024-03-01_2024-03-02.csv", "n,state\n1,shipped\n3,paid\n");
        List<String> before = whole("ship");

        assertThat(home.load("ship", "s_2024-03-01.csv", "n,state\n1,ordered\n2,ordered\n3,ordered\n")
                        .counts())
                .contains("read=3", "duplicate=", count);

        assertThat(whole("ship")).containsExactly(rows.split(";"));
        undo("ship");
        assertThat(whole("ship")).isEqualTo(before);
    }

    @Test
    void undatedFilesAndThoseOfOneDateGoByArrival() {
        home.feed("ship", "{kind: fact, key: n, columns: {n: {}, state: {}}}");
        for (String name : List.of("first", "2024-03-02", "2024-03-02 (1)", "last")) {
            home.load("ship", name + ".csv", "n,state\n1," + name + "\n");
            assertThat(whole("ship")).containsExactly("1|" + name);
        }
    }

    @Test
    void aLateFactIsKnownByALookupThatWasRepointedSince() {
        home.feed("shop", SHOP.formatted("UTC"));
        home.feed(
                "stock",
                "{kind: fact, key: [day, shop_sk], time: day, columns: {day: {type: date}, units: {}}, lookups: {shop_sk: {dimension: shop}}}");
        home.load("shop", "1.csv", "code,area,op,at\nA,old,,2024-01-01\n");
        home.load("stock", "2024-03-02.csv", "day,code,units\n2024-03-01,A,right\n");
        home.load("shop", "2.csv", "code,area,op,at\nA,new,,2024-02-01\n");

        home.load("stock", "2024-03-01.csv", "day,code,units\n2024-03-01,A,wrong\n");

        assertThat(home.rows("select area, units from stock join shop using (shop_sk)"))
                .containsExactly("new|right");
    }

    @Test
    @Timeout(60)
    void aKeyThatHoldsAPlaceholderMayComeTwice() {
        home.feed("shop", SHOP.formatted("UTC"));
        home.feed(
                "stock",
                "{kind: fact, key: [day, shop_sk], time: day, on_duplicate: last, columns: {day: {type: date}, units: {}}, lookups: {shop_sk: {dimension: shop}}}");

        assertThat(home.load("stock", "1.csv", "day,code,units\n2024-03-01,A,1\n2024-03-01,A,2\n2024-03-01,B,3\n")
                        .counts())
                .isEqualTo("read=3 duplicate=1 new=2");

        assertThat(home.rows("select code, units from stock join shop using (shop_sk) order by 1"))
                .containsExactly("A|2", "B|3");
    }

    @Test
    void theSameRowsCompressedAgainAreTheSameFile() throws IOException {
        home.feed("click", "{kind: fact, append: true, columns: {n: {}}}");
        List<String> command = new ArrayList<>(List.of("load", "click", "--json"));
        for (int time = 1; time <= 2; time++) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(bytes)) {
                gzip.write("n\n1\n".getBytes(UTF_8));
            }
            byte[] content = bytes.toByteArray();
            content[4] = (byte) time;
            command.add(home.write("01-04-2024_" + time + ".csv.gz", content).toString());
        }
        command.add(home.write("plain.csv", "n\n1\n").toString());

        assertThat(home.run(command.toArray(String[]::new)).statuses()).containsExactly("loaded", "skipped", "skipped");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7, 8, 9})
    void factsLeaveAnEmptiedVersionHoweverLongTheHistory(int versions) {
        home.execute(
                "create table shop (shop_sk serial primary key, code text, area text, valid_from date, valid_to date, is_inferred boolean)");
        home.feed("shop", SHOP.formatted("UTC")).feed("sale", SALE.formatted("UTC"));
        home.load("shop", "1.csv", numbered("code,area,op,at", 1, versions, n -> "A," + n + ",,2024-01-0" + n));
        home.load("sale", "1.csv", "n,sold,code\n1,2024-01-0" + versions + " 10:00,A\n");

        home.load("shop", "2.csv", "code,area,op,at\nA,,D,2024-01-0" + versions + " 18:00\n");

        assertThat(home.rows(AREAS)).containsExactly(Integer.toString(versions - 1));
    }
}
