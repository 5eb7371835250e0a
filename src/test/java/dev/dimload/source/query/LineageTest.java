package dev.dimload.source.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Sources;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineageTest {
    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final Header FILE = new Header(List.of("Id", "A", "B", "C"));

    @BeforeAll
    static void createTables() {
        DATABASE.execute(
                "create table town (a text, land text, \":odd (name}\" text); create table land (land text, name text)");
    }

    @AfterAll
    static void drop() {
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            select b as x from incoming where a = 'y' order by c                                   ~ B    ~   ~ PASSED_ON
            select upper(trim(b))::int as x from incoming                                          ~ B    ~   ~ RESPELLED
            select c || ' (}' || a as x, b from incoming                                           ~ C A  ~   ~ COMPUTED
            select 'crm' as x, * from incoming where a = b                                         ~      ~   ~ RESPELLED
            select a as y from incoming                                                            ~      ~   ~ ABSENT
            select case a when 'm' then b else c end as x from incoming                            ~ B C  ~ A ~ COMPUTED
            select case when a::int > 60 or b = '' then 'old' end as x from incoming               ~      ~ A B ~ COMPUTED
            select x from (select c, b, a from incoming) t (y, x)                                  ~ B    ~   ~ PASSED_ON
            with p as (select a as y, b from incoming), q as (table p) select y as x from q        ~ A    ~   ~ PASSED_ON
            with p as (table incoming) select b as x from p join town using (a)                    ~ B    ~   ~ PASSED_ON
            select a as x from incoming union select b from incoming union all select c from incoming ~ A B C ~ ~ PASSED_ON
            select a as x, max(b) from incoming group by a having count(c) > 0                     ~ A    ~   ~ PASSED_ON
            select max(b) filter (where c = a) as x from incoming group by id                      ~ B    ~ C A ~ COMPUTED
            select lag(b) over (partition by id order by c) as x from incoming                     ~ B    ~   ~ COMPUTED
            select distinct on (id) b as x from incoming order by id, c                            ~ B    ~   ~ PASSED_ON
            select a as x from incoming full join town using (a)                                   ~ A    ~   ~ LOOKED_UP
            select t.":odd (name}" as x from incoming i left join town t on t.a = i.b and i.c > '' ~ B    ~   ~ LOOKED_UP
            select name as x from incoming i, town t, land l where t.a = c and l.land = t.land and b > '' ~ C ~ ~ LOOKED_UP
            select v.x from incoming join (values ('1', 'one')) v (b, x) using (b)                 ~ B    ~   ~ LOOKED_UP
            select (select land from town t where t.a = i.c) as x from incoming i                  ~ C    ~   ~ LOOKED_UP
            select exists (select from town t where t.a = i.b) as x from incoming i                ~ B    ~   ~ LOOKED_UP
            select x from incoming i, lateral (select land as x from town where a = i.c) t         ~ C    ~   ~ LOOKED_UP
            select x from incoming, unnest(string_to_array(b, ',')) x                              ~ B    ~   ~ COMPUTED
            select to_jsonb(i) as x from incoming i                                                ~ Id A B C ~ ~ COMPUTED
            select to_jsonb(incoming) ->> 'b' as x from incoming                                   ~ B    ~   ~ RESPELLED
            select row_to_json(i) ->> 'd' as x from incoming i                                     ~      ~   ~ RESPELLED
            select lpad(coalesce(nullif(a, ''), b), 6, '0') as x from incoming                     ~ A B  ~   ~ RESPELLED
            select md5(a) as x from incoming                                                       ~ A    ~   ~ COMPUTED
            select to_jsonb(t) as x from (select a, c from incoming) t                             ~ A C  ~   ~ COMPUTED
            with recursive r as (select id, a as x from incoming union select i.id, x || b from r join incoming i on c = r.id) table r ~ A B ~ ~ COMPUTED
            """)
    void aColumnIsFollowedBackToTheFile(String sql, String values, String conditions, Lineage.Making making)
            throws SQLException {
        assertThat(lineageOfX(sql)).isEqualTo(new Lineage(positions(values), positions(conditions), making));
    }

    private static Lineage lineageOfX(String sql) throws SQLException {
        try (Connection connection = DATABASE.connect()) {
            connection.setAutoCommit(false);
            return Transform.lineage(
                            connection,
                            FILE,
                            Sources.settings(Sources.USUAL, ZoneOffset.UTC, null, sql),
                            List.of(ExpectedHeader.of("x")))
                    .get(0);
        }
    }

    private static List<Integer> positions(String names) {
        return Stream.of(StringUtils.split(Objects.toString(names, "")))
                .map(FILE.names()::indexOf)
                .toList();
    }
}
