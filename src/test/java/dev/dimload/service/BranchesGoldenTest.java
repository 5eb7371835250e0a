package dev.dimload.service;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.Golden;
import dev.dimload.load.Chunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.component.sql.SqlConstants;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.EventNotifierSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which endpoints each kind of row reaches, with which SQL, and what a failing statement does in each branch. */
class BranchesGoldenTest extends WithRoutes {
    private static final String DIMENSION = """
            key: id
            source: {settle: 0}
            report: []
            delete: {column: op, values: D}
            columns: {id: {type: integer}, born: {scd: 0}, mail: {scd: 1}, grade: {scd: 2}, team: {scd: 3}}
            """;
    private static final String FACTS =
            "{kind: fact, key: id, source: {settle: 0}, columns: {id: {type: integer}, mail: {}}}";
    private static final String HEADER = "id,born,mail,grade,team,op\n";
    private static final Pattern BRANCH = Pattern.compile("direct://dimload-(new|type-\\d|rewrite|unchanged)");

    /** More than one chunk, so that a branch has a full batch, and then a last one of three rows. */
    private static final int ROWS = Chunk.MOST_ROWS + 3;

    private final List<String> reached = new ArrayList<>();
    private final List<String> statements = new ArrayList<>();

    /** Camel tells only the notifiers that it had when it started. */
    @Override
    protected RoutesBuilder[] createRouteBuilders() {
        context.getManagementStrategy().addEventNotifier(new EventNotifierSupport() {
            @Override
            public void notify(CamelEvent event) {
                if (event instanceof CamelEvent.ExchangeSendingEvent sending) {
                    note(sending.getEndpoint().getEndpointBaseUri(), sending.getExchange());
                }
            }
        });
        return super.createRouteBuilders();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            new       | 04 | 2,a,a,a,a, | new: insert-rows journal
            type-1    | 04 | 1,a,b,b,a, | type-1: overwrite-values
            type-2    | 04 | 1,a,a,c,a, | type-2: close-versions insert-rows
            type-3    | 04 | 1,a,a,b,b, | type-3: shift-values
            all-types | 04 | 1,a,b,c,b, | type-2: close-versions overwrite-values insert-rows
            late      | 02 | 1,a,a,c,a, | rewrite: rewrite-past-versions insert-rows
            corrected | 03 | 1,a,a,c,a, | rewrite: rewrite-current-versions
            deleted   | 04 | 1,,,,,D    | rewrite: rewrite-past-versions
            fixed     | 04 | 1,b,a,b,a, | unchanged:
            same      | 04 | 1,a,a,b,a, | ''
            """)
    void aDimensionsRowReachesTheEndpointsOfItsBranch(String kind, String month, String row, String endpoints)
            throws IOException {
        scene.home.feed("member", DIMENSION);
        deliver("a_2024-01-01.csv", HEADER + "1,a,a,a,a,\n");
        deliver("b_2024-03-01.csv", HEADER + "1,a,a,b,a,\n");

        assertReaches("dimension-" + kind, "c_2024-" + month + "-01.csv", HEADER + row + "\n", endpoints);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            new     | 2,a | new: insert-rows journal
            updated | 1,b | type-1: overwrite-values journal journal
            same    | 1,a | unchanged: journal
            """)
    void aFactTakesTheSameRoute(String kind, String row, String endpoints) throws IOException {
        scene.home.feed("member", FACTS);
        deliver("a_2024-01-01.csv", "id,mail\n1,a\n");

        assertReaches("fact-" + kind, "b_2024-02-01.csv", "id,mail\n" + row + "\n", endpoints);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            new       | 04 | -%d,a,a,a,a, | member
            type-1    | 04 | %d,a,b,a,a,  | member
            type-2    | 04 | %d,a,a,b,a,  | member
            type-3    | 04 | %d,a,a,a,b,  | member
            rewrite   | 02 | %d,a,a,b,a,  | member
            unchanged | 04 | %d,b,a,a,a,  | dimload.journal
            """)
    void aFailingStatementRollsTheFileBackBeItInAFullBatchOrInTheLast(
            String branch, String month, String row, String table) throws IOException {
        scene.home.feed("member", DIMENSION);
        deliver("a_2024-03-01.csv", rows("%d,a,a,a,a,"));
        String state =
                "select (select md5(string_agg(t::text, '' order by member_sk)) from member t), count(*) from dimload.journal";
        List<String> before = scene.home.rows(state);

        for (int bad : List.of(7, ROWS)) {
            String condition =
                    table.equals("member") ? "id not in (%1$d, -%1$d)".formatted(bad) : "line <> " + (bad + 1);
            scene.home.execute(
                    "alter table %s drop constraint if exists unlucky, add constraint unlucky check (%s) not valid"
                            .formatted(table, condition));
            reached.clear();

            deliver("bad" + bad + "_2024-" + month + "-01.csv", rows(row));

            assertThat(reached).contains(branch + ":");
            assertThat(scene.home.rows(state)).isEqualTo(before);
        }
        assertThat(scene.done()).containsExactly("a_2024-03-01.csv");
        assertThat(scene.home.rows("select status, error like '%unlucky%' from dimload.load where id > 1"))
                .containsExactly("failed|t", "failed|t");
    }

    private void assertReaches(String golden, String name, String content, String endpoints) throws IOException {
        reached.clear();
        statements.clear();

        deliver(name, content);

        assertThat(scene.done()).contains(name);
        assertThat(String.join(" ", reached)).isEqualTo(endpoints);
        if (!statements.isEmpty()) {
            Golden.check("sql-" + golden, String.join("\n", statements));
        }
    }

    private void note(String uri, Exchange exchange) {
        Matcher branch = BRANCH.matcher(uri);
        if (branch.matches()) {
            reached.add(branch.group(1) + ":");
        } else if (uri.startsWith("dimload-sql:")) {
            String name = uri.replaceFirst(".*[:/]", "");
            reached.add(name);
            statements.add("-- " + name + "\n" + exchange.getMessage().getHeader(SqlConstants.SQL_QUERY) + "\n");
        }
    }

    private static String rows(String row) {
        return IntStream.rangeClosed(1, ROWS).mapToObj(row::formatted).collect(joining("\n", HEADER, "\n"));
    }
}
