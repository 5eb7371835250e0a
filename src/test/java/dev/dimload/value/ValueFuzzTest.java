package dev.dimload.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.problem.Refusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.jspecify.annotations.Nullable;

@SuppressWarnings("NullAway.Init")
class ValueFuzzTest {
    private static final Notation BERLIN = Notation.plain(ZoneId.of("Europe/Berlin"));
    private static final List<ColumnType> NUMBERS = types(
            "smallint",
            "integer",
            "bigint",
            "numeric",
            "numeric(8,2)",
            "numeric(3,0)",
            "numeric(2,2)",
            "numeric(2,4)",
            "numeric(3,-2)",
            "real",
            "double precision");
    private static final List<ColumnType> TIMES =
            types("timestamp", "timestamp(0)", "timestamp(3)", "timestamptz", "timestamptz(1)");
    private static final List<ColumnType> OTHERS =
            types("text", "varchar(4)", "char(4)", "boolean", "bit(1)", "date", "time", "time(2)", "uuid");

    private static TestDatabase database;
    private static Connection postgres;

    @BeforeContainer
    static void connect() throws SQLException {
        database = TestDatabase.create();
        postgres = database.connect();
        TestDatabase.rows(postgres, "select set_config('TimeZone', 'UTC', false)");
    }

    @AfterContainer
    static void disconnect() throws SQLException {
        postgres.close();
        database.close();
    }

    @Property(seed = "1", tries = 3000)
    void anyCellIsRefusedOrReadToWhatPostgresStores(
            @ForAll("cells") String cell, @ForAll("notations") Notation notation) throws SQLException {
        for (List<ColumnType> types : List.of(NUMBERS, TIMES, OTHERS)) {
            for (ColumnType type : types) {
                String value = readOrNull(type, cell, notation);
                if (value != null) {
                    assertPrintedAs(type, value, stored(type, "?::text::" + type.castSql(), value));
                    assertThat(type.same(readOrNull(type, value, BERLIN), value))
                            .as("%s again", type)
                            .isTrue();
                }
            }
        }
    }

    @Property(seed = "2", tries = 500)
    void aPlainNumberIsRoundedOrRefusedAsPostgresWould(@ForAll("numbers") String number) throws SQLException {
        for (ColumnType type : NUMBERS) {
            String value = readOrNull(type, number, BERLIN);
            try {
                String stored = stored(type, "?::text", number);
                assertPrintedAs(type, value, stored);
            } catch (SQLException refused) {
                boolean onlyTheSpelling = type.kind() == ColumnType.Kind.INTEGER && !number.matches("-?\\d+");
                assertThat(value == null || onlyTheSpelling)
                        .as("%s as %s", number, type)
                        .isTrue();
            }
        }
    }

    @Property(seed = "3", tries = 1000)
    void aClockTimeIsPlacedAndRoundedAsPostgresWould(@ForAll("clockTimes") String time) throws SQLException {
        for (ColumnType type : TIMES) {
            String zone = type.kind() == ColumnType.Kind.TIMESTAMPTZ ? " Europe/Berlin" : "";
            assertPrintedAs(type, readOrNull(type, time, BERLIN), stored(type, "?::text", time + zone));
        }
    }

    @Property(seed = "4", tries = 2000)
    void aSpelledDateIsNeverTakenForAnother(@ForAll("days") LocalDate day, @ForAll("spellings") String spelling) {
        String cell = DateTimeFormatter.ofPattern(spelling, Locale.US).format(day);
        assertThat(readOrNull(ColumnType.DATE, cell, BERLIN)).isIn(null, day.toString());
        Notation told = new Notation(ZoneOffset.UTC, spelling, null, List.of(), false);
        assertThat(readOrNull(ColumnType.DATE, cell, told)).isEqualTo(day.toString());
    }

    @Property(seed = "5", tries = 3000)
    void anyFileNameIsDatedOrNotOrRefused(@ForAll("cells") String name) {
        try {
            FileDates.in("c_2024-03-01" + name, null, ZoneOffset.UTC);
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageContaining("--as-of");
        }
    }

    @Provide
    Arbitrary<String> cells() {
        Arbitrary<String> pieces = Arbitraries.of(
                "2024-01-31",
                "31/01/2024",
                "03.04.2024",
                "9999-12-31",
                "0001-01-01",
                "20240131",
                " 10:15",
                "T23:59:59",
                "24:00",
                ":60",
                ".9999999",
                "Z",
                "+14:30",
                "-19",
                " PM",
                "Jan",
                "Wed ",
                "1",
                "0",
                "00",
                "234",
                "32768",
                ",",
                ".",
                "-",
                "/",
                " ",
                "'",
                "e",
                "E+",
                "y",
                "\u00A0",
                "e\u0301",
                "\0");
        return Arbitraries.frequencyOf(
                Tuple.of(8, pieces.list().ofMinSize(1).ofMaxSize(5).map(all -> String.join("", all))),
                Tuple.of(1, Arbitraries.strings().ofMaxLength(8)));
    }

    @Provide
    Arbitrary<Notation> notations() {
        return Combinators.combine(
                        Arbitraries.of("dd/MM/yyyy", "M.d.yy H:mm").injectNull(0.5),
                        Arbitraries.of('.', ',').injectNull(0.5),
                        Arbitraries.of(true, false))
                .as((format, mark, semicolons) -> new Notation(BERLIN.zone(), format, mark, List.of(), semicolons));
    }

    @Provide
    Arbitrary<String> numbers() {
        Arbitrary<String> digits = Arbitraries.strings().withChars("0014599").ofMinLength(1);
        return Combinators.combine(
                        Arbitraries.of("", "-"),
                        digits.map(all -> all.substring(0, 1 + (all.length() - 1) % 20)),
                        digits.map(all -> all.length() % 3 == 0 ? "" : "." + all.substring(all.length() / 8 * 8) + "5"),
                        Arbitraries.of("", "", "", "e2", "e-3", "e-44", "e37", "e305"))
                .as((sign, whole, fraction, exponent) -> sign + whole + fraction + exponent);
    }

    @Provide
    Arbitrary<String> clockTimes() {
        Arbitrary<LocalDateTime> nearAChange = Combinators.combine(
                        Arbitraries.of("1999-10-31", "1999-12-31", "2024-03-31", "2024-10-27"),
                        Arbitraries.integers().between(0, 48))
                .as((day, halfHours) -> LocalDate.parse(day).atStartOfDay().plusSeconds(halfHours * 1800L - 1));
        return Combinators.combine(
                        nearAChange,
                        Arbitraries.strings().withChars("0459").ofMinLength(1).ofMaxLength(9))
                .as((time, fraction) -> time + "." + fraction);
    }

    @Provide
    Arbitrary<LocalDate> days() {
        return Arbitraries.longs().between(-25_000, 40_000).map(LocalDate::ofEpochDay);
    }

    @Provide
    Arbitrary<String> spellings() {
        return Arbitraries.of(
                "dd/MM/yyyy",
                "M/d/yyyy",
                "d.M.yyyy",
                "MM-dd-yyyy",
                "ddMMyyyy",
                "MMddyyyy",
                "yyyyMMdd",
                "yyyy/M/d",
                "d MMM yyyy",
                "MMMM d, yyyy",
                "EEE, d MMM yyyy");
    }

    private static void assertPrintedAs(ColumnType type, @Nullable String value, String stored) {
        if (type.kind() == ColumnType.Kind.FLOAT) {
            assertThat(type.normal(value)).as(type.sql()).isEqualTo(type.normal(stored));
        } else {
            assertThat(value).as(type.sql()).isEqualTo(stored);
        }
    }

    private static String stored(ColumnType type, String parameter, String text) throws SQLException {
        try (PreparedStatement cast = postgres.prepareStatement("select " + parameter + "::" + type.sql() + "::text")) {
            cast.setString(1, text);
            try (ResultSet result = cast.executeQuery()) {
                result.next();
                return result.getString(1);
            }
        }
    }

    private static @Nullable String readOrNull(ColumnType type, String cell, Notation notation) {
        try {
            String cleaned = notation.clean(cell);
            return cleaned == null ? null : type.read(cleaned, notation);
        } catch (BadValue bad) {
            assertThat(bad.getMessage()).matches("(is|has|could|holds|looks|names) .*");
            return null;
        }
    }

    private static List<ColumnType> types(String... names) {
        return List.of(names).stream().map(ColumnType::ofCatalog).toList();
    }
}
