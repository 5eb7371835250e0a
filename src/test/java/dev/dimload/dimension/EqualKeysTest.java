package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Java and the server must agree on when two keys are one. */
class EqualKeysTest extends WithHome {
    private static final String CITY = "key: [code, land]\nsnapshot: true\ncolumns: {code: {}, land: {}, size: {}}\n";
    private static final String TABLE =
            "create table city (city_sk serial, code %s, land text, size text, valid_from timestamptz, valid_to timestamptz, is_current boolean, is_inferred boolean)";
    private static final String VISIT = "{kind: fact, append: true, lookups: {city_sk: {dimension: city}}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            text    | insensitive | KÖLN              | köln
            text    | insensitive | ΟΔΟΣ              | οδοσ
            citext  | sensitive   | KÖLN              | köln
            macaddr | sensitive   | 08-00-2B-01-02-03 | 0800.2b01.0203
            inet    | sensitive   | 2001:DB8:0:0::1   | 2001:db8::1
            """)
    void twoSpellingsAreOneMemberUnderTheCLocale(String type, String keyCase, String one, String other) {
        try (TestHome plain = new TestHome("locale_provider libc locale 'C'")) {
            plain.execute("create extension citext; " + TABLE.formatted(type));
            assertOneMember(plain, keyCase, one, other);
        }
    }

    @Test
    void aCollationThatDisregardsCaseMakesTheKeyDoSo() {
        home.execute(
                "create collation any_case (provider = icu, locale = '@colStrength=secondary', deterministic = false);"
                        + TABLE.formatted("text collate any_case"));

        assertOneMember(home, "sensitive", "KÖLN", "köln");
    }

    @ParameterizedTest
    @CsvSource({"text collate any_accent, disregards more than case", "interval, may be spelled differently"})
    void aKeyOnWhichTheyCannotAgreeIsRefused(String type, String reason) {
        home.execute(
                "create collation any_accent (provider = icu, locale = '@colStrength=primary', deterministic = false);"
                        + TABLE.formatted(type));
        home.feed("city", CITY);

        assertWrongSetup(home.tryLoad("city", "1.csv", "code,land,size\n1,DE,1\n"), "public.city.code", reason);
    }

    @Test
    void aStoredKeyThatNoFileCanMatchStopsTheFirstLoad() {
        home.execute(
                TABLE.formatted("text") + "; insert into city (code, land, is_current) values ('Bonn ', 'DE', true)");
        home.feed("city", CITY);

        assertFails(home.tryLoad("city", "1.csv", "code,land,size\nBonn,DE,1\n"), "spaces at an end");
        home.feed("city", CITY + "key_case: insensitive");
        assertThat(home.load("city", "1.csv", "code,land,size\nBonn,DE,1\n").counts())
                .isEqualTo("read=1 type2=1");
    }

    private static void assertOneMember(TestHome home, String keyCase, String one, String other) {
        home.feed("city", CITY + "key_case: " + keyCase).feed("visit", VISIT);
        home.load("visit", "v.csv", "code,land\n%s,DE\n%s,DE\n".formatted(one, other));

        assertThat(home.load("city", "2024-01-01.csv", "code,land,size\n%s,DE,0\n%s,DE,1\n".formatted(one, other))
                        .counts())
                .isEqualTo("read=2 duplicate=1 inferred=1");
        assertThat(home.load("city", "2024-03-01.csv", "code,land,size\n" + other + ",DE,1\n")
                        .counts())
                .isEqualTo("read=1 unchanged=1");
        home.load("city", "2024-02-01.csv", "code,land,size\n" + one + ",DE,2\n");

        assertThat(home.rows("select size, is_current from city order by valid_from"))
                .containsExactly("1|f", "2|f", "1|t");
        assertThat(home.run("check").exit()).isZero();
    }
}
