package dev.dimload.fact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FactsAgainTest extends WithHome {
    private void feed(String settings) {
        home.feed(
                "meter",
                "{kind: fact, source: {settle: 0s}, %s, columns: {site: {}, kwh: {type: 'numeric(6,1)'}, memo: {optional: true}}}"
                        .formatted(settings));
    }

    @Test
    void aKeyedFactUpdatesItsRowAndKeepsWhatTheFileLacks() {
        feed("key: [site]");
        home.load("meter", "a.csv", "site,kwh,memo\nx,1,\"a \"\"b\\\"\ny,2,\n");
        List<String> first = whole("meter");

        assertThat(home.load("meter", "b.csv", "site,kwh\nx,3\ny,2.0\nz,4\n").counts())
                .isEqualTo("read=3 new=1 type1=1 unchanged=1");
        assertThat(whole("meter")).containsExactly("x|3.0|a \"b\\", "y|2.0|-", "z|4.0|-");
        undo("meter");
        assertThat(whole("meter")).isEqualTo(first);
    }

    @Test
    void aKeyTwiceFailsTheFileUnlessTheLastMayWin() {
        String rows = numbered("site,kwh", 1, 12_000, n -> n + ",1") + "5,2\n5,3\n";
        feed("key: [site]");
        assertFails(home.tryLoad("meter", "a.csv", rows), "\"5\"", "line 6", "on_duplicate");

        feed("key: [site], on_duplicate: last");

        assertThat(home.load("meter", "a.csv", rows).counts()).isEqualTo("read=12002 duplicate=2 new=12000");
        assertThat(home.rows("select count(*), sum(kwh) from meter")).containsExactly("12000|12002.0");
    }

    @Test
    void aFileReplacesItsSlicesAndUndoBringsTheOldRowsBackWhole() {
        home.execute(
                "create table meter (id int generated always as identity, site text, kwh numeric(6,1), memo text)");
        feed("replace: [site]");
        home.load("meter", "a.csv", "site,kwh\nx,1\nx,1\ny,2\n,3\n");
        List<String> first = whole("meter");

        home.load("meter", "b.csv", numbered("site,kwh", 1, 11_000, n -> "x,1") + ",4\n");

        assertThat(home.rows("select site, sum(kwh) from meter group by 1 order by 1"))
                .containsExactly("x|11000.0", "y|2.0", "-|4.0");
        undo("meter");
        assertThat(whole("meter")).isEqualTo(first);
    }

    @Test
    void replacingAllWithNothingNeedsForce() {
        feed("replace: all");
        home.load("meter", "a.csv", "site,kwh\nx,1\n");

        assertFails(home.tryLoad("meter", "b.csv", "site,kwh\n"), "--force");
        home.load("meter", "b.csv", "site,kwh\n", "--force");
        assertThat(whole("meter")).isEmpty();
        undo("meter");
        assertThat(whole("meter")).containsExactly("x|1.0|-");
    }

    @Test
    void appendedContentIsSkippedUnderAnyNameAndUndoneRowForRow() {
        feed("append: true");
        home.load("meter", "a.csv", "site,kwh\nx,1\nx,1\n");

        assertThat(home.tryLoad("meter", "b.csv", "site,kwh\nx,1\nx,1\n").statuses())
                .containsExactly("skipped");
        home.load("meter", "c.csv", "site,kwh\nx,1\n");
        undo("meter");
        assertThat(whole("meter")).containsExactly("x|1.0|-", "x|1.0|-");
        home.execute("update meter set kwh = 2");
        assertFails(home.run("undo", "meter"), "cannot be exact");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: [site]", "replace: [site]"})
    void aResentFileIsSkippedUnlessItWouldUndoALaterOne(String mode) {
        feed(mode);
        home.load("meter", "a.csv", "site,kwh\nx,1\n");
        home.load("meter", "b.csv", "site,kwh\ny,1\n");
        assertThat(home.tryLoad("meter", "a.csv", "site,kwh\nx,1\n").statuses()).containsExactly("skipped");
        home.load("meter", "c.csv", "site,kwh\nx,2\n");

        assertFails(home.tryLoad("meter", "a.csv", "site,kwh\nx,1\n"), "--again");
        assertThat(whole("meter")).containsExactly("x|2.0|-", "y|1.0|-");
    }

    @Test
    void aRepairedFileMayUpdateWhatNoLaterOneConfirmed() {
        feed("key: [site]");
        home.write("inbox/meter/a.csv", "site,kwh\nx,1\ny,1\n");
        home.write("inbox/meter/b.csv", "site,kwh\nx,two\n");
        home.write("inbox/meter/c.csv", "site,kwh\ny,two\n");
        home.write("inbox/meter/d.csv", "site,kwh\ny,1\n");
        home.run("run", "--once");
        home.write("inbox/meter/2_b.csv", "site,kwh\nx,2\n");
        home.write("inbox/meter/3_c.csv", "site,kwh\ny,2\n");

        assertThat(home.run("run", "--once", "--json").statuses()).containsExactly("loaded", "failed");
        assertThat(whole("meter")).containsExactly("x|2.0|-", "y|1.0|-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: [site]", "replace: [site]"})
    void aRepairedFileMayNotOverwriteWhatALaterOneWrote(String mode) {
        feed(mode);
        home.write("inbox/meter/a.csv", "site,kwh\nx,one\n");
        home.write("inbox/meter/b.csv", "site,kwh\ny,one\n");
        home.write("inbox/meter/c.csv", "site,kwh\nx,2\n");
        home.run("run", "--once");
        home.write("inbox/meter/1_a.csv", "site,kwh\nx,1\n");
        home.write("inbox/meter/2_b.csv", "site,kwh\ny,1\n");

        TestHome.Result result = home.run("run", "--once", "--json");

        assertThat(result.statuses()).containsExactly("failed", "loaded");
        assertThat(result.err()).contains("--again");
        assertThat(whole("meter")).containsExactly("x|2.0|-", "y|1.0|-");
    }
}
