package dev.dimload.action.erase;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a transform makes the key or picks the rows, the member's own cells are found, or the file is named. */
class EraseByTransformedKeyTest extends WithHome {
    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            no                 ~ ab7   ~ ab7
            upper(trim(no))    ~ ab7   ~ AB7
            no::int            ~ 0007  ~ 7
            lpad(no, 4, '0')   ~ 7     ~ 0007
            place || '-' || no ~ 7     ~ Ayr-7
            place || no        ~ 007   ~ Ayr007
            replace(no, '-', '') ~ 11-0042 ~ 110042
            """)
    void aMembersRowIsFoundByItsKeyAlthoughTheFilterLeavesItOut(String key, String written, String stored) {
        feedWithKey(key);
        home.load("person", "1.csv", "status,no,who,place\nopen,%s,Zed,Ayr\n".formatted(written));
        String later = "status,no,who,place\nclosed,%s,%%s,Ayr\nopen,70,Bo,Ayr\n".formatted(written);
        home.load("person", "2.csv", later.formatted("Quux"));

        succeeds("erase", "person", stored, "--columns", "name");
        home.load("person", "3.csv", later.formatted("Quuxley"));

        assertThat(home.path().resolve("inbox/person/done/2_2.csv")).hasContent(later.formatted(""));
        assertThat(home.path().resolve("inbox/person/done/3_3.csv")).hasContent(later.formatted(""));
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @ParameterizedTest
    @ValueSource(strings = {"md5(no)", "'crm' || no", "no::int + 1"})
    void aFileIsNamedIfNothingTellsWhoseRowsTheFilterLeavesOut(String key) {
        feedWithKey(key);
        home.load("person", "1.csv", "status,no,who,place\nopen,7,Zed,Ayr\n");
        home.load("person", "2.csv", "status,no,who,place\nclosed,7,Quux,Ayr\nopen,3,Bo,Ayr\nopen,4,Cy,Ayr\n");

        assertThat(refused(
                        "erase",
                        "person",
                        home.rows("select id from person where name = 'ZED'").get(0)))
                .contains("1_1.csv may still hold", "2_2.csv may still hold erased values: the transform hides whose");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            select distinct on (1) coalesce(b, a) as id, mail from incoming order by 1, mail desc ~ 7   ~ ,7,Quux0/7,7,Quux1/7,9,Bo ~ "",7,/7,7,/7,9,Bo
            select a || '-' || b as id, mail from incoming where a = '1'                          ~ 1-23 ~ 1,23,Quux/12,3,Bo        ~ 1,23,/12,3,Bo
            select a as id, mail from incoming where mail like '%@%'                              ~ 7   ~ 7,x,Quux@a.org/8,x,Bo@b  ~ 7,,*@*.*/8,x,Bo@b
            select a as id, mail from incoming where mail like '%@%'                              ~ 7   ~ 7,x,***@**/8,x,Bo@b      ~ 7,,*@*/8,x,Bo@b
            select a as id, mail from incoming where mail not like 'Quux1%'                       ~ 7 9 ~ 7,x,Quux0/9,x,Quux1      ~ 7,,*/9,,
            select a as id, mail from incoming where b = (select max(b) from incoming)            ~ 7   ~ 7,2,Quux/8,2,Bo          ~ 7,2,/8,2,Bo
            """)
    void theMembersOwnCellsGoHoweverTheTransformPicksItsRows(String transform, String keys, String rows, String kept) {
        home.feed("person", "{key: id, columns: {id: {}, mail: {}}, source: {transform: \"" + transform + "\"}}");
        home.load("person", "1.csv", "a,b,mail\n" + rows.replace('/', '\n') + "\n");

        succeeds(("erase person " + keys).split(" "));

        assertThat(home.path().resolve("inbox/person/done/1_1.csv"))
                .hasContent("a,b,mail\n" + kept.replace('/', '\n') + "\n");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select c.a as id, k.mail from incoming c left join incoming k on k.b = c.a where c.a = '7'",
                "select coalesce(x.id, a) as id, max(mail) as mail from incoming left join (values ('70', '7')) x (a, id) using (a) group by 1"
            })
    void aFileIsNamedIfTheMembersValueComesFromARowWithAnotherKey(String transform) {
        home.feed("person", "{key: id, columns: {id: {}, mail: {}}, source: {transform: \"" + transform + "\"}}");
        String others = IntStream.range(100, 130).mapToObj(id -> id + ",,\n").collect(joining());
        for (String between : List.of("", others)) {
            home.load("person", between.length() + ".csv", "a,b,mail\n7,,\n" + between + "70,7,Quux\n");
        }

        assertThat(refused("erase", "person", "7")).contains("1_0.csv may still hold", "2_180.csv may still hold");
    }

    @Test
    void aMemberWhoseKeyOnlyLooksAlikeKeepsItsCells() {
        feedWithKey("trim(no)");
        home.load("person", "1.csv", "status,no,who,place\nopen,A7,Zed,Ayr\nopen,a-7,Bo,Ayr\n");

        succeeds("erase", "person", "A7", "--columns", "name");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv"))
                .hasContent("status,no,who,place\nopen,A7,,Ayr\nopen,a-7,Bo,Ayr\n");
    }

    private void feedWithKey(String key) {
        String transform =
                "select " + key + " as id, upper(who) as name, place as town from incoming where status = 'open'";
        home.feed(
                "person",
                "{key: id, columns: {id: {}, name: {}, town: {}}, source: {transform: \"" + transform + "\"}}");
    }
}
