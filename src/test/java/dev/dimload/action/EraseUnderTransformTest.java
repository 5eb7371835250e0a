package dev.dimload.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever a transform makes of a file's cells, the file loads as it did once they are blanked, or is named. */
class EraseUnderTransformTest extends WithHome {
    private static final String HEADER = "id,first,last,email,place,status,phone\n";

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            select id, first || ' ' || last as name, place as town from incoming                    ~ name
            select id, length(first || last)::text as name, place as town from incoming             ~ name
            select id, lower(first || last) as name, place as town from incoming where last is not null ~ name
            select id, first || last as name, place as town from incoming where status <> 'test'    ~
            select id, first || last as name, place as town from incoming where status = 'open'     ~
            select id, first || last as name, place as town from incoming where status = 'open'     ~ name
            select id, coalesce(first || last, 'none') as name, place as town from incoming         ~
            select id, first || last as name, place as town, now() as seen from incoming            ~ name
            """)
    void theValuesGoAndAReplayChangesNothing(String transform, String columns) throws IOException {
        loadUnder(transform);
        String[] erase = ("erase person 1" + (columns == null ? "" : " --columns " + columns)).split(" ");

        succeeds(erase);
        succeeds(erase);
        home.load("person", "p_2024-03-01.csv", HEADER + "1,Quuxella,Quuxson,,York,open,\n");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux").contains("Bo");
        List<String> before = history();
        succeeds("replay", "person");
        assertThat(history()).isEqualTo(before);
    }

    @Test
    void allColumnsIncludeTheCellsThatTheTransformLeavesOut() throws IOException {
        loadUnder("select id, first as name, place as town from incoming where status = 'open'");

        succeeds("erase", "person", "1");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux", "555", "york.example");
    }

    @Test
    void aCellThatIsPartOfAnErasedValueStaysIfAnotherColumnIsMadeOfIt() {
        loadUnder("select id, email as name, place as town from incoming");

        succeeds("erase", "person", "1", "--columns", "name");

        assertThat(succeeds("replay", "person")).contains("no difference");
        assertThat(home.rows("select distinct name, town from person where id = '1'"))
                .containsExactly("-|York");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            select id, status as name, place as town, case status when 'closed' then 'D' end as op from incoming ~ the transform needs such a value
            select id, first || last as name, left(first, 1) as town from incoming                  ~ the transform needs such a value
            select (id::int + 1)::text as id, first as name, place as town from incoming            ~ the transform hides
            """)
    void aFileWhoseLoadNeedsAnErasedValueIsNamed(String transform, String why) {
        loadUnder(transform);

        TestHome.Result erased =
                home.run("erase", "person", transform.contains("+ 1") ? "2" : "1", "--columns", "name");

        assertThat(erased.exit()).isOne();
        assertThat(erased.err()).contains("2_p_2024-02-01.csv may still hold erased values: " + why, "undo its load");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @Test
    void theObjectsOfJsonLinesKeepWhatTheTransformReads() throws IOException {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, name: {}, town: {}}, source: {transform: \"select id, after_name as name, after_town as town from incoming where after_state = 'open'\"}}");
        home.load("person", "1.jsonl", """
                {"id":1,"before":{"name":"Quux0"},"after":{"name":"Quux1","town":"Quuxford","state":"open"}}
                """);

        succeeds("erase", "person", "1");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    private void loadUnder(String transform) {
        home.feed("person", """
                key: id
                %s
                columns: {id: {}, name: {}, town: {}, seen: {type: timestamptz, scd: none, optional: true}}
                source: {transform: "%s"}
                """.formatted(
                        transform.contains(" as op ") ? "delete: {column: op, values: [D]}" : "", transform));
        String other = "5,Bo,B,b@example.com,Ayr,open,\n";
        home.load("person", "p_2024-01-01.csv", HEADER + "1,Quuxa,Quuxley,q@york.example,York,open,555\n" + other);
        home.load("person", "p_2024-02-01.csv", HEADER + "1,Quuxb,Quuxton,r@york.example,York,closed,555\n" + other);
    }

    private List<String> history() {
        return home.rows("select person_sk, id, name, town, valid_from, valid_to from person order by 1");
    }
}
