package dev.dimload.action.erase;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EraseTest extends WithHome {
    private static final String HEADER = "id,name,mail,town,phone\n";
    private static final String[] SECRETS = {"Zelda", "Yolanda", "zelda@", "Quuxford", "Xyzzyham", "555-0100"};

    @BeforeEach
    void writeFeed() {
        home.feed("person", """
                key: id
                max_rejects: 1
                report: [type1, type2, type3, rejected]
                source: {settle: 0}
                columns: {id: {type: integer}, name: {scd: 6}, mail: {scd: none}, town: {scd: 3}}
                """);
    }

    @Test
    void columnsOutsideTheFeedAreNamedWhereTheyMayHoldTheMembersValues() {
        history();
        home.execute("""
                alter table person add notes text, add unused text, add origin text default 'crm', add made timestamptz default now();
                update person set notes = 'met in May' where person_sk = 1""");

        assertThat(succeeds("erase", "person", "1", "--columns", "mail")).doesNotContain("notes");
        assertThat(succeeds("erase", "person", "1")).contains("; the feed does not name \"notes\", so blank");
        home.execute("update person set notes = null");
        assertThat(succeeds("erase", "person", "1")).doesNotContain("does not name");
    }

    @Test
    void everyValueGoesAndTheVersionsStayThroughLateRowsUndoAndReplay() throws IOException {
        history();
        String versions =
                "select person_sk, name, current_name, mail, town, previous_town, valid_from::date from person where id = 1 order by valid_from";

        assertThat(succeeds("erase", "person", "01")).contains("key \"1\": all columns in 2 versions and 3 kept files");

        List<String> erased = List.of("1|-|-|-|-|-|2024-01-01", "3|-|-|-|-|-|2024-03-01");
        assertThat(home.rows(versions)).isEqualTo(erased);
        assertThat(everything()).doesNotContain(SECRETS).contains("Bo", "bo@example.com");
        assertThat(succeeds("replay", "person")).contains("no difference");
        home.load("person", "p_2024-02-01.csv", HEADER + "1,Zelda,zelda@example.com,Quuxford,555-0100\n");
        assertThat(home.rows(versions)).isEqualTo(erased);
        List.of(1, 2, 3).forEach(times -> succeeds("undo", "person"));
        assertThat(home.rows(versions)).containsExactly(erased.get(0));
        assertThat(everything() + home.run("status", "--json").out())
                .doesNotContain(SECRETS)
                .contains("\"action\":\"erase\"");
    }

    @Test
    void aValueOfStarsGoesLikeAnyOther() throws IOException {
        home.load("person", "p_2024-01-01.csv", HEADER + "1,***,*,*-*,\n");

        succeeds("erase", "person", "1");

        assertThat(home.path().resolve("inbox/person/done/1_p_2024-01-01.csv")).hasContent(HEADER + "1,,,,\n");
    }

    @Test
    void itReachesColumnsThatTheFeedDroppedBeforeAReplay() throws IOException {
        history();
        home.feed("person", "{key: id, columns: {id: {type: integer}, name: {scd: 2}}}");
        succeeds("replay", "person");

        succeeds("erase", "person", "1");

        assertThat(everything()).doesNotContain(SECRETS).contains("bo@example.com");
    }

    @Test
    void loadsThatCameBeforeItCanStillBeUndoneExactly() {
        history();
        succeeds("erase", "person", "1", "--columns", "town");

        succeeds("undo", "person");
        succeeds("undo", "person");

        assertThat(home.rows("select name, town, previous_town from person where id = 1"))
                .containsExactly("Zelda|-|-");
        succeeds("undo", "person");
        assertThat(home.rows("table person")).isEmpty();
    }

    @Test
    void failedFilesTheirReasonsAndLaterFailuresAreScrubbed() throws IOException {
        String misshapen = HEADER + "1,Zelda,zelda@example.com,Quuxford,555-0100,Xyzzyham\n2,Bo\n";
        home.write("inbox/person/a.csv", misshapen);
        home.run("run", "--once");
        assertThat(everything()).contains("Xyzzyham");

        succeeds("erase", "person", "1");
        home.write("inbox/person/b.csv", misshapen);
        home.run("run", "--once");

        assertThat(home.files("inbox/person/failed")).hasSize(4);
        assertThat(everything()).doesNotContain(SECRETS);
    }

    @Test
    void aFileKeepsItsEncodingItsOtherLinesAndItsQuoting() throws IOException {
        String above = "\uFEFFPeople;;;\r\nid;name;mail;town\r\n2; \"Bø\" ;b;\"x\ny\"\r\n";
        home.run(
                "load",
                "person",
                home.write("given/a.csv", (above + "1;\"Zelda\r\nZ\";\"a;b\";Quuxford\r\n3;C;c;c").getBytes(UTF_16LE))
                        .toString());

        succeeds("erase", "person", "1", "--columns", "name,town");

        assertThat(Files.readString(home.path().resolve("inbox/person/done/1_a.csv"), UTF_16LE))
                .isEqualTo(above + "1;;\"a;b\";\r\n3;C;c;c");
        assertThat(succeeds("replay", "person")).contains("no difference");
    }

    @Test
    void aQuerysResultsAreScrubbedUntilTheErasureIsLifted() throws IOException {
        home.feed(
                "staff",
                "{key: id, columns: {id: {}, name: {}}, source: {query: \"select * from (values ('1', 'Zelda'), ('2', 'Bo')) v (id, name)\"}}");
        succeeds("load", "staff");

        succeeds("erase", "staff", "1");
        succeeds("load", "staff");
        assertThat(everything()).doesNotContain(SECRETS);
        assertThat(succeeds("replay", "staff")).contains("no difference");

        succeeds("erase", "staff", "1", "--lift");
        succeeds("load", "staff");
        assertThat(home.rows("select name from staff where id = '1' order by valid_from"))
                .containsExactly("-", "Zelda");
    }

    @Test
    void aLiftedErasureStillHoldsForTheLoadsBeforeIt() {
        home.execute("create table staff (id text, name text not null, town text)");
        home.feed("staff", "{key: id, columns: {id: {}, name: {scd: 1, placeholder: nobody}, town: {scd: 1}}}");
        home.load("staff", "a.csv", "id,name,town\n1,Zelda,Quuxford\n");
        succeeds("erase", "staff", "1", "--columns", "name");
        succeeds("erase", "staff", "1", "--lift");
        succeeds("erase", "staff", "1", "--columns", "town");
        succeeds("erase", "staff", "1", "--lift");

        assertThat(succeeds("replay", "staff")).contains("no difference");
        assertThat(home.rows("table staff")).containsExactly("1|nobody|-");

        home.load("staff", "b.csv", "id,name,town\n1,Zelda,Ayr\n");
        assertThat(succeeds("replay", "staff")).contains("no difference");
        assertThat(home.rows("table staff")).containsExactly("1|Zelda|Ayr");
    }

    @Test
    void afterALiftAnErasedCellIsNotTakenForOneThatIsAsBefore() {
        home.feed("staff", "{key: id, source: {unchanged: ['']}, columns: {id: {}, name: {}}}");
        home.load("staff", "s_2024-03-01.csv", "id,name\n1,Zelda\n");
        succeeds("erase", "staff", "1");
        succeeds("erase", "staff", "1", "--lift");
        home.load("staff", "s_2024-01-01.csv", "id,name\n1,Bo\n");

        assertThat(succeeds("replay", "staff")).contains("no difference");
        assertThat(home.history("staff", "name")).containsExactly("Bo|2024-01-01|2024-03-01|f", "-|2024-03-01|-|t");
    }

    @Test
    void afterALiftTheOriginalsDoNotBringTheValuesBack() throws IOException {
        Path original = home.write("given/a.csv", HEADER + "1,Zelda,zelda@example.com,Quuxford,555-0100\n");
        succeeds("load", "person", original.toString());
        succeeds("erase", "person", "1");
        succeeds("erase", "person", "1", "--lift");
        Files.delete(home.path().resolve("inbox/person/done/1_a.csv"));

        assertThat(succeeds("replay", "person", "--files", original.getParent().toString()))
                .contains("no difference");

        assertThat(home.files("inbox/person/done")).containsExactly("1_a.csv");
        assertThat(everything()).doesNotContain(SECRETS);
    }

    @Test
    void aColumnThatReadsTheSameHeaderGoesToo() throws IOException {
        home.feed("staff", "{key: id, columns: {id: {}, name: {scd: 1}, first_name: {from: name, scd: 0}}}");
        home.load("staff", "a.csv", "id,name\n1,Zelda\n");

        assertThat(succeeds("erase", "staff", "1", "--columns", "name")).contains("first_name, name");

        assertThat(everything()).doesNotContain(SECRETS);
        assertThat(succeeds("replay", "staff")).contains("no difference");
    }

    @Test
    void itHoldsWhenTheKeysTypeChanges() throws IOException {
        home.feed("staff", "{key: id, columns: {id: {}, name: {}}}").load("staff", "a.csv", "id,name\n007,Zelda\n");
        succeeds("erase", "staff", "007");
        home.execute("drop table staff");
        home.feed("staff", "{key: id, columns: {id: {type: integer}, name: {}}}");

        home.load("staff", "b.csv", "id,name\n007,Yolanda\n");

        assertThat(everything()).doesNotContain(SECRETS);
        succeeds("erase", "staff", "7", "--lift");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            key: code, columns: {code: {from: id}, site: {}, name: {}} | 1
            key: [id, site], columns: {id: {}, site: {}, name: {}}     | 1 N
            """)
    void underAnotherKeyNothingLoadsUntilTheErasureIsLifted(String feed, String key) throws IOException {
        home.feed("staff", "{key: id, columns: {id: {}, site: {}, name: {}}}");
        home.load("staff", "a.csv", "id,site,name\n1,N,Zelda\n");
        home.load("staff", "aa.csv", "id,site,name\n2,N,Bo\n");
        succeeds("erase", "staff", "1", "2", "--columns", "name");
        home.execute("drop table staff");
        home.feed("staff", "{" + feed + "}");
        String later = "id,site,name\n1,N,Yolanda\n";

        assertThat(home.tryLoad("staff", "b.csv", later).err())
                .contains("was erased by the key [id]", "2 members in all");

        assertThat(home.run("check", "staff").all()).contains("was erased by the key [id]");
        String[] erase = ("erase staff " + key).split(" ");
        assertThat(succeeds("erase", "staff", "1", "2", "--lift")).contains("former key");
        assertThat(home.run(erase).err()).contains("was loaded by the key [id]");
        home.load("staff", "b.csv", later);
        succeeds(erase);
        assertThat(everything()).doesNotContain(SECRETS);
    }

    @Test
    void oneThatConflictsWithAPartialSnapshotCanBeLifted() {
        home.feed("staff", "{key: id, columns: {id: {}, site: {}}}").load("staff", "a.csv", "id,site\n1,N\n");
        succeeds("erase", "staff", "1", "--columns", "site");
        home.feed("staff", "{key: id, snapshot: true, snapshot_within: [site], columns: {id: {}, site: {}}}");
        assertThat(home.tryLoad("staff", "b.csv", "id,site\n1,S\n").err()).contains("cannot be both erased");

        succeeds("erase", "staff", "1", "--lift");

        home.load("staff", "b.csv", "id,site\n1,S\n");
        assertThat(home.rows("select site from staff where is_current")).containsExactly("S");
    }

    @Test
    void afterALiftNewFilesStartNoVersionWhereAnErasedChangeDid() {
        home.feed("staff", "{key: id, columns: {id: {}, name: {}}}");
        home.load("staff", "s_2024-01-01.csv", "id,name\n1,Zelda\n");
        home.load("staff", "s_2024-02-01.csv", "id,name\n1,Yolanda\n");
        succeeds("erase", "staff", "1");
        succeeds("erase", "staff", "1", "--lift");
        List.of(1, 2).forEach(times -> succeeds("undo", "staff"));

        home.load("staff", "t_2024-01-01.csv", "id,name\n1,Bo\n");
        home.load("staff", "t_2024-02-01.csv", "id,name\n1,Bo\n2,Cy\n");

        assertThat(home.rows("select name from staff where id = '1'")).containsExactly("Bo");
    }

    @Test
    void aFileThatCannotBeReadIsNamedAndASecondRunFinishes() throws IOException {
        history();
        Path broken = home.write("inbox/person/failed/9_x.csv", HEADER + "1,\"Zelda\n");

        TestHome.Result first = home.run("erase", "person", "1");
        assertThat(first.exit()).isEqualTo(1);
        assertThat(first.err()).contains("9_x.csv may still hold erased values").doesNotContain(SECRETS);

        Files.delete(broken);
        succeeds("erase", "person", "1");
        assertThat(everything()).doesNotContain(SECRETS);
    }

    @Test
    void aMistypedKeyOrColumnErasesNothing() {
        history();

        assertThat(home.run("erase", "person", "7").err()).contains("no such member");
        assertThat(home.run("erase", "person", "1", "--columns", "nmae").err()).contains("did you mean name?");
        assertThat(home.run("erase", "person", "1", "--columns", "id").exit()).isEqualTo(2);
        assertThat(home.rows("table dimload.erasure")).isEmpty();
    }

    @Test
    void severalMembersAreErasedTogetherOrNotAtAll() throws IOException {
        home.feed("staff", """
                key: id
                columns: {id: {}, name: {}, boss: {}}
                lookups: {boss_sk: {dimension: staff, from: boss}}""");
        home.load("staff", "a.csv", "id,name,boss,friend\n1,Zelda,2,Yolanda\n2,Yolanda,3,\n3,Bo,,\n");
        home.load("staff", "b.csv", "id,name,boss,friend\n2,Yolanda,1,Cy\n");
        String before = everything();

        assertThat(refused("erase", "staff", "1", "7", "2")).contains("no such member");
        assertThat(everything()).isEqualTo(before);

        assertThat(succeeds("erase", "staff", "2", "1", "2", "--columns", "name,boss")
                        .lines())
                .containsExactly(
                        "erased  staff, key \"2\": boss, name in 2 versions and 2 kept files",
                        "erased  staff, key \"1\": boss, name in 1 version and 1 kept file");
        assertThat(home.rows("select id, name, boss, boss_sk from staff where id in ('1', '2', '3') order by 1"))
                .containsExactly("1|-|-|-", "2|-|-|-", "2|-|-|-", "3|Bo|-|-");
        assertThat(home.path().resolve("inbox/staff/done/1_a.csv"))
                .hasContent("id,name,boss,friend\n1,,,Yolanda\n2,,,\n3,Bo,,\n");
        assertThat(succeeds("replay", "staff")).contains("no difference");
    }

    @Test
    void aColumnThatMayNotBeNullTakesItsPlaceholder() {
        home.execute("create table staff (id text, name text not null)");
        home.feed("staff", "{key: id, columns: {id: {}, name: {scd: 1}}}");
        home.load("staff", "a.csv", "id,name\n1,Zelda\n");
        assertThat(home.run("erase", "staff", "1").err()).contains("name is NOT NULL; give that column a placeholder");

        home.feed("staff", "{key: id, columns: {id: {}, name: {scd: 1, placeholder: nobody}}}");
        succeeds("erase", "staff", "1");

        assertThat(home.rows("table staff")).containsExactly("1|nobody");
        assertThat(succeeds("replay", "staff")).contains("no difference");
    }

    private void history() {
        home.load(
                "person",
                "p_2024-01-01.csv",
                HEADER + "1,Zelda,zelda@example.com,Quuxford,555-0100\n2,Bo,bo@example.com,Ayr,\n");
        home.load("person", "p_2024-03-01.csv", HEADER + "1,Yolanda,zelda@example.com,Xyzzyham,555-0100\n");
        home.load("person", "p_2024-04-01.csv", HEADER + "1,Yolanda,zelda@example.org,Xyzzyham,555-0100\n");
    }

    private String everything() throws IOException {
        return ErasedTracesTest.everything(home);
    }
}
