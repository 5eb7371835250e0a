package dev.dimload.action.erase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import dev.dimload.inbox.Inbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Erased values in places that the feed does not read them from, and in messages whose input is gone. */
class ErasedTracesTest extends WithHome {
    private static final String SECRET = "Quux";

    /** Every table of the database, and every file under the inbox. */
    static String everything(TestHome home) throws IOException {
        StringBuilder all = new StringBuilder();
        for (String table : home.rows(
                "select schemaname || '.' || tablename from pg_tables where schemaname in ('public', 'dimload')")) {
            all.append(home.rows("table " + table));
        }
        for (Path file : Inbox.filesUnder(home.path().resolve("inbox")).toList()) {
            all.append(Files.readString(file));
        }
        return all.toString();
    }

    @Test
    void aChangeLogsImageOfTheRowBeforeIsBlankedToo() throws IOException {
        home.feed("person", """
                key: id
                effective: {column: at}
                delete: {column: op, values: [d]}
                columns: {id: {from: [after.id, before.id]}, town: {from: after.town}, mail: {from: after.mail}}""");
        home.load("person", "1.jsonl", """
                {"op":"u","at":"2024-01-01","before":{"id":1,"town":"Rye","mail":"Quux0"},"after":{"id":1,"town":"Ayr","mail":"Quux1"}}
                """);

        succeeds("erase", "person", "1", "--columns", "mail");
        home.load("person", "2.jsonl", """
                {"op":"d","at":"2024-02-01","before":{"id":1,"town":"Ayr","mail":"Quux1"},"after":null}
                """);

        assertThat(everything(home)).doesNotContain(SECRET).contains("Rye");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @Test
    void aMessageLosesWhatItQuotesOnceItsInputIsPruned() throws IOException {
        home.feed(
                "person",
                "{key: id, max_rejects: 1, keep: {files: 0d}, columns: {id: {}, name: {type: varchar(4)}, pay: {type: 'numeric(4,1)', scd: 1}}}");
        home.load("person", "1.csv", "id,name,pay\n1,\"a \"\"b\"\" Quux\",1\n2,Bo,1\n");
        home.load("person", "2.csv", "id,name,pay\n1,Zed,7.74\n");
        succeeds("prune");

        succeeds("erase", "person", "1");

        assertThat(home.rows("select notes from dimload.load").toString())
                .doesNotContain(SECRET, "7.7")
                .contains("the first bad row is at line 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,Quuxford,x", "001,Quuxford,1", "1,Quux,1,Quuxford", "1,Quux,-1"})
    void soDoesThatOfAFailedFileWhichWasGivenToLoad(String row) throws IOException {
        home.feed("person", "{key: id, columns: {id: {type: integer}, name: {type: varchar(4)}, n: {type: integer}}}");
        home.load("person", "1.csv", "id,name,n\n1,Zed,1\n");
        home.execute("alter table person add check (n > 0)");
        assertThat(home.tryLoad("person", "2.csv", "id,name,n\n" + row + "\n").all())
                .contains(SECRET);

        succeeds("erase", "person", "1");

        assertThat(everything(home)).doesNotContain(SECRET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                  | 1,1,Quuxford
            {transform: "select id, n::int as n from incoming"} | 1,Quuxford
            """)
    void aLaterFailureOfSuchAFileIsScrubbedByItsCopy(String source, String row) throws IOException {
        home.feed("person", "{key: id, source: " + source + ", columns: {id: {}, n: {}}}");
        home.load("person", "1.csv", "id,n\n1,1\n");
        succeeds("erase", "person", "1");

        assertThat(home.tryLoad("person", "2.csv", "id,n\n" + row + "\n").exit())
                .isOne();

        assertThat(everything(home)).doesNotContain(SECRET);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "query: 'select id, n::int as n from crm.people'",
                "query: table crm.people, transform: 'select id, n::int as n from incoming'",
                "query: table crm.people, transform: 'select id, substr(n, 2)::int as n from incoming'"
            })
    void soIsThatOfAQuery(String source) throws IOException {
        home.execute("create schema crm; create table crm.people as select '1' as id, '11' as n");
        home.feed("person", "{key: id, source: {" + source + "}, columns: {id: {}, n: {}}}");
        succeeds("load", "person");
        succeeds("erase", "person", "1");
        home.execute("update crm.people set n = 'AQuuxford'");

        assertThat(home.run("load", "person").all()).contains(SECRET);

        assertThat(everything(home)).doesNotContain(SECRET).contains("query: the cause is not kept");
    }

    @Test
    void aServersErrorIsWithheldHoweverItSpellsTheValue() throws IOException {
        home.feed(
                "person",
                "{key: id, columns: {id: {}, born: {}}, source: {transform: 'select id, make_date(y::int, m::int, 5) as born from incoming'}}");
        home.load("person", "1.csv", "id,y,m\n1,1980,3\n");
        succeeds("erase", "person", "1");

        assertThat(home.tryLoad("person", "2.csv", "id,y,m\n1,1980,31\n").all()).contains("1980-31-05");

        assertThat(everything(home)).doesNotContain("1980-31");
    }

    @Test
    void aCellThatTheFeedDoesNotReadGoesIfAnErasedValueIsAmongItsWords() {
        home.feed("person", "{key: id, columns: {id: {}, mail: {}, town: {}}}");
        String header = "id,mail,town,contact,street\n";
        home.load("person", "1.csv", header + "1,quux@example.com,York,Ann <Quux@example.com>,Yorkshire Road\n");

        succeeds("erase", "person", "1", "--columns", "mail,town");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv")).hasContent(header + "1,,,,Yorkshire Road\n");
    }

    @Test
    void aFailedQueryStillQuotesTheValuesOfOtherMembers() throws IOException {
        home.execute("create schema crm; create table crm.people as select 'Zed' as name, '1' as id, '1' as n");
        home.feed(
                "person",
                "{key: id, source: {query: table crm.people}, columns: {id: {}, name: {}, n: {type: integer}}}");
        succeeds("load", "person");
        succeeds("erase", "person", "1", "--columns", "name");
        home.execute("insert into crm.people values ('Bo', '2', 'many')");

        assertThat(home.run("load", "person").exit()).isOne();

        assertThat(home.rows("select error from dimload.load where status = 'failed'"))
                .singleElement(STRING)
                .contains("\"many\"");
        assertThat(everything(home)).doesNotContain("Zed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,Quuxford\n", "n,1,Quuxford\n"})
    void aLaterFileThatCannotBeReadIsQuotedOnlyWhereNothingIsKept(String content) throws IOException {
        home.feed("person", "{key: id, source: {settle: 0}, columns: {id: {}, n: {}}}");
        home.load("person", "1.csv", "id,n\n1,1\n");
        succeeds("erase", "person", "1");

        String given = home.tryLoad("person", "2.csv", content).all();
        home.write("inbox/person/3.csv", content);
        String dropped = home.run("run", "--once").all();
        Files.delete(home.path().resolve("inbox/person/failed/3_3.csv"));

        assertThat(List.of(given, dropped)).allSatisfy(told -> assertThat(told).contains("header", "\"id\""));
        assertThat(everything(home)).doesNotContain(SECRET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            town,id,name | Bath,Quuxford,1,Quux | line 2 is misshapen
            town,id,name | Bath,Quuxford,001,Q  | line 2 is misshapen
            town,id,name | Bath,Quuxford,1,     | line 2 is misshapen
            town,id,name | 1,Quux               | line 2 is misshapen
            id,town,name | 1;Quuxford;Quux      | line 2 is misshapen
            1,Quuxford,Z | 2,Ayr,Bo             | cannot be read as a file of this feed
            """)
    void aFailedFileThatCannotBeBlankedIsNamedAndLeavesNothingOnceDeleted(String header, String row, String why)
            throws IOException {
        home.feed("person", "{key: id, source: {settle: 0}, columns: {id: {type: integer}, town: {}, name: {}}}");
        home.load("person", "1.csv", "id,town,name\n1,Ayr,Zed\n");
        String content = header + "\n" + row + "\n2,Ayr,Bo\n";
        home.write("inbox/person/2.csv", content);
        home.run("run", "--once");
        Path failed = home.path().resolve("inbox/person/failed/2_2.csv");

        assertThat(refused("erase", "person", "1")).contains("2_2.csv may still hold erased values", why);

        assertThat(failed).hasContent(content);
        Files.delete(failed);
        assertThat(everything(home)).doesNotContain(SECRET);
    }

    @Test
    void anotherMembersMisshapenRowIsLeftAlone() {
        home.feed("person", "{key: id, max_rejects: 1, columns: {id: {}, n: {}}}");
        home.load("person", "1.csv", "id,n\n2,1,1\n1,5\n");

        succeeds("erase", "person", "1");

        assertThat(home.path().resolve("inbox/person/done/1_1.csv")).hasContent("id,n\n2,1,1\n1,\n");
    }

    @Test
    void samplesAndReportsAreReachedWhereAColumnsNameHasGoneToAnother() throws IOException {
        String feed = "{key: id, report: [type2], columns: {id: {}, %s}}";
        home.feed("person", feed.formatted("a: {}, b: {}"));
        home.load("person", "p_2024-01-01.csv", "id,a,b\n1,Quux1,x\n");
        home.load("person", "p_2024-02-01.csv", "id,a,b\n1,Quux2,y\n");
        home.execute("alter table person rename a to old_a");
        home.feed("person", feed.formatted("old_a: {from: a}, b: {}"));
        succeeds("replay", "person");
        home.execute("alter table person rename b to a");
        home.feed("person", feed.formatted("old_a: {from: a}, a: {from: b}"));

        succeeds("erase", "person", "1", "--columns", "old_a");

        assertThat(everything(home)).doesNotContain(SECRET);
    }
}
