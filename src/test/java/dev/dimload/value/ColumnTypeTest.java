package dev.dimload.value;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.value.ColumnType.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnTypeTest {
    private static final Notation USUAL = new Notation(UTC, null, null, List.of(), false);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT               | integer                        | integer          | bigint
            int8              | bigint                         | bigint           | bigint
            Decimal( 8 , 2 )  | numeric(8,2)                   | numeric(8,2)     | numeric
            numeric(8)        | numeric(8,0)                   | numeric(8,0)     | numeric
            numeric           | numeric                        | numeric          | numeric
            varchar(20)       | character varying(20)          | varchar(20)      | text
            varchar           | character varying              | varchar          | text
            char              | character(1)                   | char(1)          | bpchar
            bool              | boolean                        | boolean          | boolean
            float8            | double precision               | double precision | double precision
            time(0)           | time(0) without time zone      | time(0)          | time
            timestamp(3)      | timestamp(3) without time zone | timestamp(3)     | timestamp
            timestamptz       | timestamp with time zone       | timestamptz      | timestamptz
            """)
    void aFeedFileAndTheCatalogNameTheSameType(String written, String catalog, String sql, String cast)
            throws BadValue {
        ColumnType type = ColumnType.parse(written);
        assertThat(type).isEqualTo(ColumnType.ofCatalog(catalog)).hasSameHashCodeAs(ColumnType.ofCatalog(catalog));
        assertThat(type.sql()).isEqualTo(sql);
        assertThat(type.castSql()).isEqualTo(cast);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            intger            | did you mean integer?
            datetime          | did you mean timestamp?
            jsonb             | use one of text, varchar
            text; drop table  | is not a known type
            varchar(0)        | needs a length from 1
            varchar(5,2)      | only numeric takes
            integer(11)       | takes no size; write integer
            numeric(1001,2)   | needs a precision from 1 to 1000
            timestamp(7)      | at most 6 digits
            """)
    void aWrongTypeIsRefusedWithAdvice(String written, String advice) {
        assertThatThrownBy(() -> ColumnType.parse(written))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource({
        "jsonb, jsonb",
        "integer[], integer[]",
        "character varying(5)[], character varying[]",
        "time with time zone, time with time zone",
        "bit(8), varbit",
        "dw.\"Mood\", dw.\"Mood\""
    })
    void anUnknownCatalogTypeIsReadAsTextAndCastWithoutItsLength(String catalog, String cast) throws BadValue {
        ColumnType type = ColumnType.ofCatalog(catalog);
        assertThat(type.kind()).isEqualTo(Kind.OTHER);
        assertThat(type.castSql()).isEqualTo(cast);
        assertThat(type.read("any thing", USUAL)).isEqualTo("any thing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean    | TRUE | true
            boolean    | y    | true
            boolean    | No   | false
            boolean    | 0    | false
            bit(1)     | yes  | 1
            bit(1)     | F    | 0
            varchar(2) | 😀😀 | 😀😀
            uuid       | {A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11} | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            uuid       | A0EEBC999C0B4EF8BB6D6BB9BD380A11       | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            """)
    void wordsAreReadInAnyUsualSpelling(String type, String cell, String canonical) throws BadValue {
        assertThat(ColumnType.ofCatalog(type).read(cell, USUAL)).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean    | maybe     | is not a boolean (true/false, t/f, yes/no, y/n or 1/0)
            boolean    | NULL      | list it in source.nulls
            uuid       | 1-2-3-4-5 | is not a UUID
            varchar(5) | too long  | has 8 characters, too long for varchar(5)
            char(1)    | no        | too long for char(1)
            """)
    void aWordThatDoesNotFitIsRefused(String type, String cell, String reason) {
        assertThatThrownBy(() -> ColumnType.ofCatalog(type).read(cell, USUAL)).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"bigint,-15", "'numeric(8,2)',5735.65", "numeric,1.50", "real,0.25", "date,2024-02-29", "text,a"})
    void aCleanValueIsPassedOnWithoutACopy(String type, String cell) throws BadValue {
        assertThat(USUAL.clean(cell)).isSameAs(cell);
        assertThat(ColumnType.ofCatalog(type).read(cell, USUAL)).isSameAs(cell);
    }

    @Test
    void valuesCompareByType() {
        assertThat(ColumnType.NUMERIC.same("15", "15.00")).isTrue();
        assertThat(ColumnType.NUMERIC.same("150", "15")).isFalse();
        assertThat(ColumnType.NUMERIC.same("0.00", "0")).isTrue();
        assertThat(ColumnType.ofCatalog("real").same("0.1", "0.100000001")).isTrue();
        assertThat(ColumnType.ofCatalog("double precision").same("0.1", "0.100000001"))
                .isFalse();
        assertThat(ColumnType.ofCatalog("double precision").same("-0", "0")).isTrue();
        assertThat(ColumnType.TEXT.same(" Noe\u0301\u00A0", "No\u00E9")).isTrue();
        assertThat(ColumnType.TEXT.same("", null)).isTrue();
        assertThat(ColumnType.TEXT.same("a", "A")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"numeric,NaN", "real,NaN", "real,-Infinity", "date,infinity", "timestamptz,-infinity"})
    void aStoredSpecialValueIsItsOwnNormalForm(String type, String stored) {
        assertThat(ColumnType.ofCatalog(type).normal(stored)).isEqualTo(stored);
    }

    @Test
    void cleaningTrimsComposesAndFindsNulls() throws BadValue {
        Notation notation = new Notation(UTC, null, null, List.of(" n/a ", ""), false);
        assertThat(notation.clean("\u00A0 Noe\u0301\t\u202F")).isEqualTo("No\u00E9");
        assertThat(notation.clean("NA")).isEqualTo("NA");
        assertThat(notation.clean("n/a ")).isNull();
        assertThat(notation.clean(" \u00A0")).isNull();
        assertThat(notation.clean(null)).isNull();
        assertThatThrownBy(() -> notation.clean("a\0")).hasMessage("holds a NUL byte, which PostgreSQL cannot store");
        assertThatThrownBy(() -> notation.clean("a\uD83D")).hasMessage("holds half of a Unicode character");
    }
}
