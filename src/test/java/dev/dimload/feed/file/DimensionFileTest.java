package dev.dimload.feed.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.feed.Globs;
import dev.dimload.feed.Keep;
import dev.dimload.feed.RowLimit;
import dev.dimload.feed.RowSettings;
import dev.dimload.feed.Source;
import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.TableName;
import dev.dimload.feed.TextFormat;
import dev.dimload.history.Outcome;
import dev.dimload.history.Scd;
import dev.dimload.value.ColumnType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DimensionFileTest extends RoutesFolder {
    @Test
    void aMinimalFeedTakesTheDefaults() {
        Globs include = new Globs(List.of(
                "*.csv",
                "*.tsv",
                "*.txt",
                "*.jsonl",
                "*.ndjson",
                "*.csv.gz",
                "*.tsv.gz",
                "*.txt.gz",
                "*.jsonl.gz",
                "*.ndjson.gz",
                "*.xlsx",
                "*.xls",
                "*.zip"));
        TextFormat text = new TextFormat(null, List.of(), 0, null);
        Source source = new Source(
                null,
                include,
                Duration.ofSeconds(2),
                false,
                text,
                null,
                List.of(),
                null,
                null,
                List.of(),
                List.of(),
                1950,
                false,
                null,
                null,
                false);
        Set<Outcome> report = Set.of(Outcome.REJECTED, Outcome.FIXED, Outcome.DUPLICATE);
        Column id =
                new Column("id", List.of("id"), ColumnType.TEXT, Scd.TYPE_2, null, List.of(), null, false, null, null);

        assertThat(card(CARD))
                .isEqualTo(new DimensionFeed(
                        "card",
                        new TableName(null, "card"),
                        null,
                        List.of("id"),
                        List.of(id),
                        List.of(),
                        false,
                        List.of(),
                        new RowSettings(
                                source,
                                ZoneId.of("UTC"),
                                new RowLimit(BigDecimal.ZERO, false),
                                false,
                                report,
                                Keep.EVERYTHING,
                                null),
                        Effective.DEFAULT,
                        new Globs(List.of()),
                        List.of(),
                        new RowLimit(BigDecimal.valueOf(25), true),
                        null,
                        false,
                        false,
                        new SystemColumns(Map.of(), List.of(), null, null)));
    }

    @Test
    void everySettingIsRead() {
        DimensionFeed feed = card(CARD + """
                table: dw."Dim.Card"
                effective: {column: Changed At}
                timezone: asia/tokyo
                snapshot: full_*.csv
                max_deletes: 40
                delete: {column: op, values: D}
                max_rejects: 0.5%
                on_fixed_change: FAIL
                on_duplicate: Fail
                key_case: insensitive
                report: [New, type2]
                system: {surrogate: RowID, current_values: [Y, N], open_end: 9999-12-31 23:59:59+00}
                """);

        assertThat(feed.table()).isEqualTo(new TableName("dw", "Dim.Card"));
        assertThat(feed.effective())
                .isEqualTo(new Effective(Effective.TimeSource.COLUMN, "Changed At", null, null, null));
        assertThat(feed.settings().zone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
        assertThat(feed.snapshot().patterns()).containsExactly("full_*.csv");
        assertThat(feed.maxDeletes()).hasToString("40");
        assertThat(feed.delete()).isEqualTo(new DimensionFeed.DeleteMarker("op", List.of("D")));
        assertThat(feed.settings().maxRejects()).hasToString("0.5%");
        assertThat(List.of(feed.failOnFixedChange(), feed.settings().failOnDuplicate(), feed.keyIgnoresCase()))
                .containsOnly(true);
        assertThat(feed.settings().report()).containsExactly(Outcome.NEW, Outcome.TYPE2);
        assertThat(feed.system())
                .isEqualTo(new SystemColumns(
                        Map.of(SystemColumns.Role.SURROGATE, "RowID"),
                        List.of("Y", "N"),
                        "9999-12-31 23:59:59+00",
                        null));
    }

    @Test
    void everySourceSettingIsRead() {
        Source source = card(CARD + """
                        source:
                          schedule: 0 30 2 * * ?
                          include: "*.dat"
                          settle: 1.5s
                          done_file: yes
                          delimiter: tab
                          header: [code, "", name]
                          footer: 2
                          encoding: cp1252
                          date_format: dd/MM/yyyy
                          decimal: ","
                          nulls: [NULL, n/a]
                          transform: |
                            select code as id from incoming
                        """).settings().source();

        assertThat(source)
                .isEqualTo(new Source(
                        "0 30 2 * * ?",
                        new Globs(List.of("*.dat")),
                        Duration.ofMillis(1500),
                        true,
                        new TextFormat("\t", List.of("code", "", "name"), 2, Charset.forName("windows-1252")),
                        null,
                        List.of(),
                        "dd/MM/yyyy",
                        ',',
                        List.of("NULL", "n/a"),
                        List.of(),
                        1950,
                        false,
                        null,
                        "select code as id from incoming",
                        false));
    }

    @Test
    void types3And6NameTheirExtraColumnsByDefault() {
        DimensionFeed feed = card(CARD + """
                  region: {scd: 3}
                  zone: {scd: 3, previous: [before, before_that]}
                  status: {scd: 6}
                  desk: {scd: 1, overwrite: current}
                """);

        assertThat(feed.columns().subList(1, 5))
                .extracting(Column::previous, Column::current, Column::overwrite)
                .containsExactly(
                        tuple(List.of("previous_region"), null, null),
                        tuple(List.of("before", "before_that"), null, null),
                        tuple(List.of(), "current_status", null),
                        tuple(List.of(), null, Column.Overwrite.CURRENT));
    }

    @Test
    void aKeyIsSpelledAsItsColumnIs() {
        assertThat(card("key: workerid\ncolumns: {WorkerID: {}}").key()).containsExactly("WorkerID");
    }

    @Test
    void aSnapshotFeedMayReadAQueryThatAsOfDates() {
        DimensionFeed feed = card(CARD + "effective: filename\nsnapshot: yes\nsource: {query: select 1 as id}");

        assertThat(feed.snapshot().patterns()).containsExactly("*");
        assertThat(feed.settings().source().query()).isEqualTo(new Source.Query("select 1 as id", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            max_reject: 1                          | unknown setting 'max_reject'. Did you mean 'max_rejects'?
            zzz: 1                                 | unknown setting 'zzz'. Use kind, table, description,
            append: true                           | It belongs at the top level of a feed with kind: fact.
            delimiter: tab                         | 'delimiter' does not apply here. It belongs under source.
            kind: facts                            | kind: 'facts' is not known here. Use dimension, fact or calendar.
            table: a.b.c                           | table: 'a.b.c' is not a table name.
            table: DimLoad.card                    | the schema dimload holds dimload's own tables.
            table: [a]                             | table: this takes a single value, not a list.
            table:                                 | table: the value is missing.
            timezone: Europe/Pari                  | Did you mean 'Europe/Paris'?
            effective: changed_at                  | Use filename, arrival, {pattern: dd-MM-yyyy} or {column: HEADER}.
            effective: {pattern: dd-mm-yyyy}       | needs a year and a month
            effective: {pattern: yyyyMMddTHH}      | has T, which is not known
            snapshot: ture                         | 'ture' is not true, false or a pattern for file names.
            max_rejects: 0.25                      | '0.25' is not a limit.
            max_deletes: 101%                      | '101%' is not a limit.
            report: [rejects]                      | 'rejects' is not known here. Use rejected, duplicate,
            delete: {column: op}                   | delete: 'values' is missing.
            system: {current_values: [Y]}          | this takes two different values
            system: {open_end: never}              | 'never' is not an open end.
            system: {valid_to: Valid_From}         | also the name of the system column 'valid_from'
            source: {schedule: 30 2 * * *}         | Write "0 30 2 * * ?".
            source: {schedule: 30 2 * * 1}         | has the five fields of Unix cron
            source: {schedule: hourly}             | 'hourly' is not a Quartz cron expression.
            source: {schedule: "0 0 0 30 2 ?"}     | never comes round
            source: {settle: 2}                    | '2' is not a length of time.
            source: {encoding: ansi}               | 'ansi' is not an encoding.
            source: {delimiter: tabs}              | 'tabs' is not a delimiter.
            source: {delimiter: "^", quote: "^"}   | It holds the quote or the escape
            source: {quote: single}                | 'single' is not a quote.
            source: {escape: ","}                  | ',' is not an escape.
            source: {trailer: "T {rows}"}          | is not a trailer.
            source: {two_digit_years_from: 50}     | '50' is not a year.
            source: {decimal: ";"}                 | ';' is not a decimal sign.
            source: {footer: -1}                   | '-1' is not a number of rows.
            source: {date_format: mm/dd}           | source.date_format: 'mm/dd'
            source: {include: "in/*.csv"}          | is not a pattern for file names
            source: {include: []}                  | the list is empty
            source: {header: false}                | a file without a header needs its columns named
            source: {header: [id, ID]}             | 'ID' is listed twice
            source: {url: "jdbc:h2:mem:"}          | this says where a query runs, and there is none
            source: {query: q, url: crm}           | this is not a JDBC URL
            source: {query: q, footer: 1}          | source.footer: this is for files, and the feed reads a query.
            """)
    void aWrongSettingGetsOneLineThatSaysWhatToDo(String setting, String message) {
        assertThat(problemsOfCard(CARD + setting))
                .startsWith("card.yaml, line 4: ")
                .contains(message)
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: bigint                          | this takes names with values, not a single value. Write it as {type:
            a: {type: varchr(2)}               | columns.a.type: 'varchr(2)' is not a known type
            a: {scd: 4, overwrite: all}        | '4' is not known here. Use 0, 1, 2, 3, 6 or none.
            a: {previous: b}                   | this goes with scd: 3, and the column has scd: 2.
            a: {scd: 3, current: b}            | this goes with scd: 6, and the column has scd: 3.
            a: {scd: 0, overwrite: all}        | this goes with scd: 1, and the column has scd: 0.
            a: {optional: maybe}               | 'maybe' is not true or false.
            a: {type: date, placeholder: soon} | columns.a.placeholder: 'soon' is not a date
            ID: {}                             | 'ID' is, case aside, also the name of columns.id on line 3.
            a: {scd: 6, current: Id}           | 'Id' is, case aside, also the name of columns.id on line 3.
            Is_Current: {}                     | Rename this one, or that one with system: {current: NAME}.
            card_sk: {}                        | also the name of the system column 'surrogate'
            xmin: {}                           | 'xmin' is a column that PostgreSQL gives every table.
            """)
    void aWrongColumnGetsOneLineThatSaysWhatToDo(String column, String message) {
        assertThat(problemsOfCard(CARD + "  " + column))
                .startsWith("card.yaml, line 4: columns.")
                .contains(message)
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {columns: {id: {}}}                          | 'key' is missing.
            {key: id}                                    | 'columns' is missing.
            {keys: id, columns: {id: {}}}                | unknown setting 'keys'. Did you mean 'key'?
            {key: cod, columns: {code: {}}}              | 'cod' is not among the columns. Did you mean 'code'?
            {key: "a, b", columns: {a: {}, b: {}}}       | Put several names in brackets
            {key: [id, ID], columns: {id: {}}}           | 'ID' is listed twice.
            {key: id, columns: {id: {optional: true}}}   | 'id' identifies a row, so no file may lack it.
            {key: id, columns: {id: {scd: 3}}}           | 'id' identifies a member, so it never changes.
            {key: a, columns: {a: }, source: {header: b}} | source.header does not list the header that this reads.
            """)
    void theKeyMustBeColumnsThatEveryFileHas(String file, String message) {
        assertThat(problemsOfCard(file)).contains(message).hasLineCount(1);
    }

    @Test
    void namesAreMeasuredInBytesAndDefaultNamesCount() {
        assertThat(problemsOfCard(CARD + "  " + "\u00e9".repeat(32) + ": {}")).contains("longer than the 63 bytes");
        assertThat(problemsOfCard(CARD + "  " + "a".repeat(60) + ": {scd: 3}"))
                .contains("its default 'previous' column 'previous_aaa", "longer than the 63 bytes");
    }

    @Test
    void aPlaceholderIsKeptAsWrittenAndUncheckedWithoutAType() {
        DimensionFeed feed = card(CARD + "  a: {type: numeric, placeholder: 01.10}\n  b: {placeholder: soon}");

        assertThat(feed.columns()).extracting(Column::placeholder).containsExactly(null, "01.10", "soon");
    }
}
