package dev.dimload.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import dev.dimload.feed.TableName;
import dev.dimload.source.CopyText;
import dev.dimload.value.BadValue;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.server.Database;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The server must store from the binary form exactly what it stores from the text. */
class CopyBinaryTest extends WithHome {
    private static final int ROWS = 1500;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();

    static Stream<Arguments> types() {
        return Stream.of(
                type("text", CopyBinaryTest::text, "\\N", "\\.", "a\tb\nc\r"),
                type("varchar(12)", CopyBinaryTest::text),
                type("char(12)", CopyBinaryTest::text),
                type("smallint", random -> "" + (short) random.nextInt(), "-32768", "32767"),
                type("integer", random -> "" + random.nextInt(), "0", "-2147483648"),
                type("bigint", random -> "" + random.nextLong(), "9223372036854775807"),
                type("numeric", CopyBinaryTest::decimal, "0", "0.000", "-0.00001", "10000", "1" + "0".repeat(400)),
                type("numeric(40,3)", CopyBinaryTest::decimal, "0", "9999.9999"),
                type("real", random -> "" + random.nextFloat() * 1e20f, "1E-45", "16777217", "0.1"),
                type("double precision", random -> "" + random.nextGaussian(), "1.7976931348623157E308"),
                type("boolean", random -> "" + random.nextBoolean()),
                type("date", CopyBinaryTest::day, "0001-01-01", "9999-12-31", "1582-10-10", "2000-02-29"),
                type("time", CopyBinaryTest::clock, "00:00:00", "23:59:59.999999"),
                type("timestamp", CopyBinaryTest::time, "1999-12-31 23:59:59.5", "9999-12-31 23:59:59.999999"),
                type("timestamp(2)", CopyBinaryTest::time),
                type("timestamptz", random -> time(random) + "Z", "1883-11-18 12:00:00Z"),
                type("uuid", random -> new UUID(random.nextLong(), random.nextLong()).toString()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("types")
    void bothFormsStoreTheSame(String type, List<String> written) throws BadValue {
        home.execute("create table as_text (n int, v %1$s); create table as_binary (n int, v %1$s)".formatted(type));
        try (Database database = Database.open(home.path(), home.env(), (connection, source) -> {});
                Session session = new Session(database)) {
            List<TableColumn> columns = columns(session);
            List<String[]> rows = new ArrayList<>();
            rows.add(new String[] {"0", null});
            for (String cell : written) {
                String value =
                        Notation.plain(ZoneOffset.UTC).read(cell, columns.get(1).type());
                rows.add(new String[] {"" + rows.size(), value});
            }
            session.copyIn("copy as_text from stdin", CopyText.of(rows));
            session.copyIn(
                    "copy as_binary from stdin binary",
                    CopyBinary.of(columns, rows).orElseThrow());
            session.commit();
        }

        assertThat(whole("as_binary")).hasSize(written.size() + 1).isEqualTo(whole("as_text"));
        assertThat(home.rows("table as_binary except table as_text")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            date        | infinity
            date        | -infinity
            date        | 0044-03-15 BC
            date        | 10000-01-01
            time        | 24:00:00
            timestamp   | infinity
            timestamp   | 0044-03-15 12:00:00 BC
            timestamp   | 0044-03-15 12:00:00.5 BC
            timestamp   | 10000-01-01 00:00:00
            timestamp   | 2024-01-01 00:00:00+02
            timestamptz | 2024-01-01 00:00:00+02
            timestamptz | 2024-01-01 00:00:00
            timestamptz | 0044-03-15 12:00:00+00 BC
            numeric     | NaN
            numeric     | -Infinity
            numeric     | 1e5
            smallint    | 32768
            integer     | 2147483648
            boolean     | t
            name        | a
            integer[]   | {1}
            """)
    void whatIsOutOfTheOrdinaryIsLeftToTheServer(String type, String value) {
        home.execute("create table as_text (n int, v " + type + ")");
        try (Database database = Database.open(home.path(), home.env(), (connection, source) -> {});
                Session session = new Session(database)) {
            assertThat(CopyBinary.of(columns(session), List.<String[]>of(new String[] {"1", value})))
                    .isEmpty();
        }
    }

    private static List<TableColumn> columns(Session session) {
        return Catalog.find(session, new TableName(null, "as_text"))
                .orElseThrow()
                .columns();
    }

    private static Arguments type(String type, Function<Random, String> value, String... edges) {
        Random random = new Random(type.hashCode());
        Stream<String> drawn = Stream.generate(() -> value.apply(random)).limit(ROWS);
        return Arguments.of(type, Stream.concat(Stream.of(edges), drawn).toList());
    }

    private static String text(Random random) {
        int[] letters = "ab \\\"\téß中\uD83D\uDE00".codePoints().toArray();
        return random.ints(random.nextInt(12), 0, letters.length)
                .mapToObj(i -> Character.toString(letters[i]))
                .collect(Collectors.joining());
    }

    private static String decimal(Random random) {
        BigDecimal number = new BigDecimal(new BigInteger(random.nextInt(90), random), random.nextInt(-6, 20));
        return (random.nextBoolean() ? number : number.negate()).toPlainString();
    }

    private static String day(Random random) {
        return LocalDate.ofEpochDay(random.nextLong(FIRST_DAY, LAST_DAY)).toString();
    }

    private static String clock(Random random) {
        String whole = "%02d:%02d:%02d.%06d"
                .formatted(random.nextInt(24), random.nextInt(60), random.nextInt(60), random.nextInt(1_000_000));
        return StringUtils.stripEnd(whole.substring(0, random.nextInt(9, 16)), ".");
    }

    private static String time(Random random) {
        return day(random) + " " + clock(random);
    }
}
