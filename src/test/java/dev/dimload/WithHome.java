package dev.dimload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a home of its own. */
public abstract class WithHome {
    protected final TestHome home = new TestHome();

    @AfterEach
    void removeHome() {
        home.close();
    }

    /** A file with this header and one line for each number from {@code first} to {@code last}. */
    protected static String numbered(String header, int first, int last, IntFunction<String> line) {
        return header + "\n" + IntStream.rangeClosed(first, last).mapToObj(line).collect(joining("\n", "", "\n"));
    }

    protected void assertFails(TestHome.Result result, String... words) {
        assertThat(result.exit()).as(result.all()).isEqualTo(1);
        assertThat(result.err()).contains(words).doesNotContain("unexpected error");
    }

    /** The file waits, because the feed or the database must be mended first. */
    protected void assertWrongSetup(TestHome.Result result, String... words) {
        assertThat(result.exit()).as(result.all()).isEqualTo(2);
        assertThat(result.all()).contains(words);
    }

    /** Gives what the command printed. */
    protected String succeeds(String... command) {
        TestHome.Result result = home.run(command);
        assertThat(result.exit()).as(result.all()).isZero();
        return result.out();
    }

    /** Gives the command's message. */
    protected String refused(String... command) {
        TestHome.Result result = home.run(command);
        assertThat(result.exit()).as(result.all()).isEqualTo(1);
        return result.err();
    }

    protected void undo(String feed) {
        succeeds("undo", feed);
    }

    protected List<String> whole(String table) {
        return home.rows("select * from " + table + " t order by t::text");
    }
}
