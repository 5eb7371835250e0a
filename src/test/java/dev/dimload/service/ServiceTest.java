package dev.dimload.service;

import static dev.dimload.service.Scene.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.problem.Outage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.CamelContext;
import org.apache.camel.component.quartz.QuartzComponent;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobListener;
import org.quartz.listeners.JobListenerSupport;

class ServiceTest {
    private static final String ADA = "id,name\n1,Ada\n";
    private static final String CLOCK =
            Scene.MEMBER.replace("settle: 100ms", "query: 'select 1 as id, clock_timestamp()::text as name'%s");
    private static final ZoneId FAR_EAST = ZoneId.of("Pacific/Kiritimati");

    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void feedFilesAreFollowedAsTheyComeChangeBreakAndGo() throws IOException {
        scene.serve();

        scene.home.feed("other", Scene.MEMBER);
        scene.drop("other", "1.csv", ADA);
        eventually(() -> assertThat(scene.archived("other/done")).containsExactly("1.csv"));

        scene.home.feed(
                "member",
                Scene.MEMBER
                        .replace("name: {}", "name: {}, town: {}")
                        .replace("100ms", "100ms, schedule: '0/1 * * * * ?'"));
        scene.awaitLogged("member: its feed file is in force");
        scene.home.feed("member", Scene.MEMBER + "max_reject: 1\n");
        scene.awaitLogged("Did you mean 'max_rejects'");
        Files.delete(scene.path("routes/other.yaml"));
        scene.awaitLogged("other: its feed file is gone");
        scene.drop("other", "2.csv", ADA);
        scene.drop("1.csv", "id,name,town\n1,Ada,Bath\n");

        scene.awaitDone("1.csv");
        assertThat(scene.home.rows("select town from member")).containsExactly("Bath");
        assertThat(scene.home.files("inbox/other")).containsExactly("2.csv");
        assertThat(scene.logged("max_reject")).hasSize(1);
    }

    @Test
    void aFeedThatCannotBeWatchedStopsNoOtherAndStartsOnceItCan() throws IOException {
        scene.home.feed("blocked", Scene.MEMBER);
        Path inTheWay = scene.home.write("inbox/blocked", "");
        scene.serve();
        scene.drop("a.csv", ADA);
        scene.awaitDone("a.csv");

        Files.delete(inTheWay);
        scene.drop("blocked", "a.csv", ADA);

        eventually(() -> assertThat(scene.archived("blocked/done")).containsExactly("a.csv"));
        assertThat(scene.logged("cannot create the folders")).hasSize(1);
    }

    @Test
    void aScheduleIsReadInTheFeedsTimeZone() throws IOException {
        String feed = Scene.MEMBER.replace("100ms", "100ms, schedule: '" + nowIn(FAR_EAST) + "'");
        scene.home.feed("member", feed + "timezone: " + FAR_EAST).feed("other", feed);
        scene.drop("other", "a.csv", ADA);
        scene.serve();

        scene.drop("a.csv", ADA);

        scene.awaitDone("a.csv");
        assertThat(scene.home.files("inbox/other")).containsExactly("a.csv");
        assertThat(scene.once().statuses()).containsExactly("loaded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"settle: 100ms", "query: 'select 1 as id, 2 as name'"})
    void anEditedScheduleTakesThePlaceOfTheOldOne(String source) throws IOException {
        String feed = Scene.MEMBER.replace("settle: 100ms", source + ", schedule: '%s'");
        scene.seed();
        scene.home.feed("member", feed.formatted("0 0 0 1 1 ? 2099"));
        scene.drop("a.csv", "id,name\n1,2\n");
        scene.serve();

        scene.home.feed("member", feed.formatted("0/1 * * * * ?"));

        eventually(() -> assertThat(scene.versions()).containsExactly("1|2"));
        assertThat(scene.logged("waits")).isEmpty();
    }

    @Test
    void aScheduledQueryReadsWhatChangedSinceItsLastLoadAndFollowsAnEdit() {
        scene.seed();
        scene.home.execute("create table staff as select 1 as id, 'Ada' as name, timestamptz '2024-01-01' as at");
        String feed = """
                table: member
                key: [id]
                columns: {id: {type: integer}, name: {}}
                effective: {column: at}
                timezone: %s
                source: {query: 'select * from staff where at > :since', schedule: '%s'}
                """;
        scene.home.feed("member", feed.formatted(FAR_EAST, nowIn(FAR_EAST)));
        scene.serve();
        eventually(() -> assertThat(scene.versions()).containsExactly("1|Ada"));

        scene.home.feed("member", feed.formatted("UTC", "* * * * * ?"));
        scene.awaitLogged("in force");
        scene.home.execute("update staff set name = 'Adele', at = '2024-02-01'");

        eventually(() -> assertThat(scene.versions()).containsExactly("1|Ada", "1|Adele"));
        assertThat(scene.home.rows("select sum(rows_read) from dimload.load where name = 'query'"))
                .containsExactly("2");
    }

    @Test
    void aScheduleThatFiresAsItIsTakenAwayDoesNotSpoilTheNextOne() throws Exception {
        scene.seed();
        scene.home.feed("member", CLOCK.formatted(", schedule: '* * * * * ?'"));
        CamelContext camel = scene.serve().engine().camel();
        CountDownLatch fired = new CountDownLatch(1);
        CountDownLatch finished = new CountDownLatch(1);
        JobListener holdsTheFirstFiring = new JobListenerSupport() {
            @Override
            public String getName() {
                return "hold";
            }

            @Override
            public void jobToBeExecuted(JobExecutionContext firing) {
                if (fired.getCount() > 0) {
                    fired.countDown();
                    Scene.until(() -> !camel.getRouteIds().contains("dimload-poll-member"));
                }
            }

            @Override
            public void jobWasExecuted(JobExecutionContext firing, JobExecutionException failure) {
                finished.countDown();
            }
        };
        camel.getComponent("quartz", QuartzComponent.class)
                .getScheduler()
                .getListenerManager()
                .addJobListener(holdsTheFirstFiring);
        Scene.until(() -> fired.getCount() == 0);
        scene.home.feed("member", CLOCK.formatted(""));
        Scene.until(() -> finished.getCount() == 0);
        int before = scene.versions().size();

        scene.home.feed("member", CLOCK.formatted(", schedule: '0/1 * * * * ?'"));

        eventually(() -> assertThat(scene.versions()).hasSizeGreaterThan(before + 1));
    }

    @Test
    void aQueryThatNeverRestsStillGetsItsNewSchedule() {
        String slow = CLOCK.replace("as name", "as name from pg_sleep(1.2)");
        scene.seed();
        scene.home.feed("member", slow.formatted(", schedule: '* * * * * ?'"));
        CamelContext camel = scene.serve().engine().camel();
        eventually(() -> assertThat(scene.versions()).isNotEmpty());

        scene.home.feed("member", slow.formatted(""));

        eventually(() -> assertThat(camel.getRoute("dimload-poll-member")).isNull());
    }

    @Test
    void aStopEndsTheQueryInHandAndEntersNothing() {
        String running =
                "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
        scene.seed();
        scene.home.feed(
                "member",
                CLOCK.replace("as name", "as name from pg_sleep(3600)").formatted(", schedule: '* * * * * ?'"));
        Scene.Service service = scene.serve();
        eventually(() -> assertThat(scene.home.rows(running)).containsExactly("1"));

        service.close();

        eventually(() -> assertThat(scene.home.rows(running)).containsExactly("0"));
        assertThat(scene.ledger()).isEmpty();
    }

    @Test
    void aQueryThatMetAnOutageDoesNotWaitForItsNextTime() {
        scene.seed();
        scene.home.feed(
                "member",
                Scene.MEMBER.replace(
                        "settle: 100ms", "query: 'select 1 as id, 2 as name', schedule: '0 0 0 1 1 ? 2099'"));

        scene.serve().engine().blocked().report("member", new Outage("the source was down"));

        eventually(() -> assertThat(scene.versions()).containsExactly("1|2"));
    }

    @Test
    void theDocumentedRecipeLoadsEmployeesFromAnOperationalTable() throws IOException {
        scene.home.execute(Docs.block("sources.md", "create table hr_employee"));
        scene.home.feed("employee", Docs.block("sources.md", "from hr_employee"));
        assertThat(scene.home.run("load", "employee", "--json").counts()).isEqualTo("read=2 new=2");

        scene.home.execute(Docs.block("sources.md", "update hr_employee"));

        assertThat(scene.home.run("load", "employee", "--json").counts()).isEqualTo("read=2 type2=1 unchanged=1");
        assertThat(
                        scene.home.rows(
                                "select designation, valid_to::date from dim_employee where employee_id = 1 order by valid_from"))
                .containsExactly("Analyst|2024-06-01", "Manager|-");
    }

    @Test
    void aTransformDerivesFiltersAndJoins() throws IOException {
        scene.home.execute("create table title as select 'd' as code, 'Dr' as title");
        scene.home.feed(
                "member",
                Scene.MEMBER.replace(
                        "100ms",
                        "100ms, transform: \"select id, title || ' ' || last_name as name from incoming join title using (code)\""));
        scene.drop("a.csv", "ID,Last Name,Code\n1,Testwood,d\n2,Mockridge,x\n");

        assertThat(scene.once().err()).contains("made 1 row of the file's 2");

        assertThat(scene.versions()).containsExactly("1|Dr Testwood");
        assertThat(scene.done()).containsExactly("a.csv");
    }

    /** Every second of this hour and the next. */
    private static String nowIn(ZoneId zone) {
        int hour = ZonedDateTime.now(zone).getHour();
        return "* * %d,%d * * ?".formatted(hour, (hour + 1) % 24);
    }
}
