package dev.dimload.action.erase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
            select id, first || last as name, 'crm' as town, now() as seen from incoming where status = 'open' ~
            select id, coalesce(first, last, 'n/a') as name, place as town from incoming where status = 'open' ~ name
            select id, first || last as name, count(*) over () as town from incoming                ~
            select distinct id, first || last as name, place as town from incoming                  ~ name
            select distinct on (id) id, first || last as name, place as town from incoming order by id, phone ~ name
            select id, max(first || last) as name, max(place) as town from incoming group by id     ~ name

            select id, to_jsonb(incoming) ->> 'first' || last as name, place as town from incoming where status = 'open' ~ name
            select id, first || last as name, current_date as town from incoming where status = 'open' ~
            select id, coalesce(first || last, 'no.' || id) as name, place as town from incoming    ~ name
            select id, concat_ws(' ', first, last, place) as name, trim(place) as town from incoming ~ name
            select id, case status when 'open' then first else last end as name, place as town from incoming where status in ('open', 'closed') ~ name
            select id, first as name, place as town from incoming where status = 'open' union all select id, last, place from incoming where status = 'closed' ~ name
            """)
    void theValuesGoAndAReplayChangesNothing(String transform, String columns) throws IOException {
        loadUnder(transform);
        String[] erase = ("erase person 1" + (columns == null ? "" : " --columns " + columns)).split(" ");

        succeeds(erase);
        succeeds(erase);
        home.load(
                "person", "p_2024-03-01.csv", HEADER + "1,Quuxella,Quuxson,,York,open,1\n1,Quuxi,Quuxo,,York,open,2\n");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux").contains("Bo");
        List<String> before = history();
        succeeds("replay", "person");
        assertThat(history()).isEqualTo(before);
    }

    @Test
    void severalMembersOfOneFileLoseWhatACoalesceFallsBackOn() throws IOException {
        loadUnder("select id, coalesce(first, last) as name, place as town from incoming");

        succeeds("erase", "person", "1", "5", "--columns", "name");

        assertThat(ErasedTracesTest.everything(home))
                .doesNotContain("Quux", "Bo,", ",B,")
                .contains("Ayr");
    }

    @Test
    void allColumnsIncludeTheCellsThatTheTransformLeavesOut() throws IOException {
        loadUnder("select id, first as name, place as town from incoming where status = 'open'");

        succeeds("erase", "person", "1");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux", "+44 555", "york.example");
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
            select id, first || ' ' || last as name, place as town from incoming where last similar to '[A-Z]%' ~ the transform needs such a value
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select *, first as name, place as town from incoming",
                "select id, first as name, place as town from incoming where status <> 'test'",
                "select id, first as name, place as town from incoming where status = 'open'",
                "select id, first as name, town from incoming left join (values ('Ayr', 'A')) t (place, town) using (place)"
            })
    void theCellsOfOtherColumnsStayForALaterReplay(String transform) {
        loadUnder(transform);

        succeeds("erase", "person", "1", "--columns", "name");

        assertThat(home.path().resolve("inbox/person/done/2_p_2024-02-01.csv"))
                .content()
                .contains("\n1,,Quuxton,r@york.example,York,closed,+44 555\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            id ~ code = 'F'                                        ~ Quux
            id ~ length(code) > 12                                 ~ Quux
            id ~ code::int > 60                                    ~ 45
            *  ~ code::int % 10 > 8                                ~ 45
            id ~ code::date > current_date - interval '18 years'   ~ 1970-01-01
            *  ~ md5(code) = md5(chr(70))                          ~ Quux
            """)
    void aCellThatOnlyChoosesAnErasedValueGoesToo(String passed, String condition, String code) {
        String transform =
                "select %s, case when %s then 'one' else 'other' end as kind from incoming where state <> 'x'";
        home.feed(
                "person",
                "{key: id, columns: {id: {}, kind: {}}, source: {transform: \"%s\"}}"
                        .formatted(transform.formatted(passed, condition)));
        home.load("person", "1.csv", "id,code,state,town\n1,%1$s,a,Ayr\n2,%1$s,a,Ayr\n".formatted(code));

        succeeds("erase", "person", "1", "--columns", "kind");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv"))
                .hasContent("id,code,state,town\n1,,a,Ayr\n2," + code + ",a,Ayr\n");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @Test
    void soDoCellsOfWhichEitherIsEnoughToChooseIt() {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, kind: {}}, source: {transform: \"select id, case when a > '' or b > '' then 'one' end as kind from incoming\"}}");
        home.load("person", "1.csv", "id,a,b\n1,Quux,Quux\n");

        succeeds("erase", "person", "1", "--columns", "kind");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv")).hasContent("id,a,b\n1,,\n");
    }

    @Test
    void soIsAnOlderFileOfWhichTheTransformMakesNoSuchColumn() {
        String feed = "{key: id, columns: {id: {}, name: {}}, source: {transform: '%s'}}";
        home.feed("person", feed.formatted("select id, first || last as name from incoming"));
        home.load("person", "1.csv", "id,first,last\n7,Quux,Quux\n");
        home.feed("person", feed.formatted("table incoming"));

        assertThat(refused("erase", "person", "7", "--columns", "name")).contains("it has no header for name");
    }

    @Test
    void onlyWhatAnErasedColumnIsMadeOfGoesWhicheverBranchARowTakes() {
        home.execute("create table region (code text, name text)");
        home.feed("person", """
                key: id
                effective: {column: at}
                columns: {id: {}, phone: {}, region: {}}
                source:
                  transform: select id, at, name as region, coalesce(case kind when 'm' then mobile when 'h' then home end, 'none') as phone
                    from incoming left join region using (code)""");
        String header = "id,at,kind,mobile,home,code,tier\n";
        home.load("person", "1.csv", header + "7,2023-01-01,m,0770,,B2,7\n7,2023-06-01,h,,0113,B2,1\n");

        succeeds("erase", "person", "7", "--columns", "phone");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv"))
                .hasContent(header + "7,2023-01-01,,,,B2,7\n7,2023-06-01,,,,B2,1\n");
    }

    @Test
    void aFileThatTheTransformFailsOnIsNamedOnlyIfItHasTheMember() {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, n: {}}, source: {settle: 0, transform: 'select id, n::int as n from incoming'}}");
        home.load("person", "1.csv", "id,n\n1,1\n");
        home.write("inbox/person/2.csv", "id,n\n1,one\n");
        home.write("inbox/person/3.csv", "id,n\n2,two\n");
        home.run("run", "--once");

        assertThat(refused("erase", "person", "1"))
                .contains("2.csv may still hold")
                .doesNotContain("3.csv");

        assertThat(home.rows("select error from dimload.load where status = 'failed' order by id"))
                .satisfiesExactly(
                        error -> assertThat(error).startsWith("2.csv: the cause is not kept"),
                        error -> assertThat(error).contains("\"two\""));
    }

    @Test
    void aCellThatBothChoosesAnErasedValueAndPassesAFilterIsNamed() {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, kind: {}}, source: {transform: \"select id, case when age::int > 60 then 'old' else 'young' end as kind from incoming where age::int >= 18\"}}");
        home.load("person", "1.csv", "id,age\n1,45\n2,30\n");

        assertThat(refused("erase", "person", "1", "--columns", "kind")).contains("the transform needs such a value");
    }

    @Test
    void aNarrowFieldThatAFilterNeedsIsNotLeftEmpty() throws IOException {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, name: {}}, source: {fixed: {id: 1-2, kind: 3, name: 4-9}, transform: \"select id, name from incoming where kind <> 'T'\"}}");
        home.load("person", "1.txt", "1 LQuuxa\n2 LBo\n");

        succeeds("erase", "person", "1");

        assertThat(ErasedTracesTest.everything(home)).doesNotContain("Quux");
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
        home.load("person", "p_2024-01-01.csv", HEADER + "1,Quuxa,Quuxley,q@york.example,York,open,+44 555\n" + other);
        home.load(
                "person", "p_2024-02-01.csv", HEADER + "1,Quuxb,Quuxton,r@york.example,York,closed,+44 555\n" + other);
    }

    private List<String> history() {
        return home.rows("select person_sk, id, name, town, valid_from, valid_to from person order by 1");
    }
}
