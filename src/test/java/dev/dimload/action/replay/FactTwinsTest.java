package dev.dimload.action.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Facts with no key that are alike in today's columns, and differ in others. */
class FactTwinsTest extends WithHome {
    private static final String FEED = "{kind: fact, append: true, columns: {code: {}%s}}";
    private static final String STATE = ", state: {}";

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void undoTakesTheTwinsOfItsOwnLoad(int undone) {
        List<String> files = new ArrayList<>(List.of("A,open\nA,paid\n", "A,\n", "A,open\n", "A,late\nA,open\n"));
        home.feed("item", FEED.formatted(STATE));
        IntStream.range(0, files.size()).forEach(n -> home.load("item", n + ".csv", "code,state\n" + files.get(n)));
        home.feed("item", FEED.formatted(""));
        home.execute("update item set code = code where state = 'open'");

        succeeds("undo", "item", "--load", Integer.toString(undone));

        files.remove(undone - 1);
        assertThat(home.rows("select code || ',' || coalesce(state, '') from item"))
                .containsExactlyInAnyOrderElementsOf(
                        String.join("", files).lines().toList());
    }

    @ParameterizedTest
    @CsvSource({"1, 2;3", "2, 1;3", "3, 1;2"})
    void twinsThatDifferInASerialGoByTheirOrder(String undone, String left) {
        home.execute("create table item (n serial, code text)");
        home.feed("item", FEED.formatted(""));
        List.of(1, 2, 3).forEach(n -> home.load("item", n + ".csv", "code,file\nA," + n + "\n"));
        home.execute("update item set code = code where n = 1");

        succeeds("undo", "item", "--load", undone);

        assertThat(home.rows("select n from item order by 1")).containsExactly(left.split(";"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "'none'"})
    void undoOfALoadThatLackedTheColumnTakesTheTwinWithoutAValue(String columnDefault) {
        home.execute("create table item (code text, state text default " + columnDefault + ")");
        home.feed("item", FEED.formatted(STATE)).load("item", "1.csv", "code,state\nA,open\n");
        home.feed("item", FEED.formatted("")).load("item", "2.csv", "code\nA\n");
        succeeds("replay", "item");
        home.execute("update item set code = code where state = 'open'");

        succeeds("undo", "item");

        assertThat(whole("item")).containsExactly("A|open");
    }

    @Test
    void undoDoesNotGuessBetweenAnEmptyTwinAndOneWithTheDefault() {
        home.execute("create table item (code text, state text default 'new')");
        home.feed("item", FEED.formatted(STATE)).load("item", "1.csv", "code,state\nA,\n");
        home.feed("item", FEED.formatted("")).load("item", "2.csv", "code\nA\n");
        home.execute("update item set code = code where state is null");

        assertThat(refused("undo", "item")).contains("differ only in state");
        assertThat(whole("item")).containsExactlyInAnyOrder("A|-", "A|new");
    }

    @ParameterizedTest
    @CsvSource({"undo item, A|open", "undo item --load 1, A|paid"})
    void afterAReplayWithoutTheColumnItMustComeBackFirst(String command, String left) {
        loadTwins();
        home.feed("item", FEED.formatted(""));
        succeeds("replay", "item");

        assertThat(refused(command.split(" "))).contains("differ only in state", "\"(A)\"", "--force");
        assertThat(whole("item")).containsExactly("A|open", "A|paid");

        home.feed("item", FEED.formatted(STATE));
        succeeds("replay", "item");
        succeeds(command.split(" "));
        assertThat(whole("item")).containsExactly(left);
    }

    @ParameterizedTest
    @ValueSource(strings = {"undo item", "undo item --load 2 --dry-run"})
    void aLoadThatAReplayDidWithoutItsColumnIsNotTakenForOneThatLackedIt(String undo) {
        home.feed("item", FEED.formatted("")).load("item", "1.csv", "code\nA\n");
        home.feed("item", FEED.formatted(STATE)).load("item", "2.csv", "code,state\nA,wrong\n");
        home.feed("item", FEED.formatted(""));
        succeeds("replay", "item");

        assertThat(refused(undo.split(" "))).contains("differ only in state");
        assertThat(whole("item")).containsExactlyInAnyOrder("A|-", "A|wrong");

        home.feed("item", FEED.formatted(", state: {optional: true}"));
        succeeds("replay", "item");
        succeeds("undo", "item");
        assertThat(whole("item")).containsExactly("A|-");
    }

    @ParameterizedTest
    @CsvSource({"open, ''", "'', open"})
    void aReplayDoesNotGuessThatTheEmptyTwinIsTheOneToGo(String first, String second) {
        home.feed("item", FEED.formatted(STATE));
        home.load("item", "1.csv", "code,state,size\nA," + first + ",1\n");
        home.load("item", "2.csv", "code,state,size\nA," + second + ",2\nB,,1\n");
        home.feed(
                "item",
                "{kind: fact, append: true, columns: {code: {}}, source: {transform: \"select code from incoming where size = '1'\"}}");

        assertThat(refused("replay", "item")).contains("differ only in state");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: fact, append: true, columns: {code: {}, size: {}}}",
                "{kind: fact, append: true, columns: {code: {}}, source: {transform: \"select code from incoming where size = '1'\"}}"
            })
    void aReplayDoesNotGuessWhichTwinChanges(String feed) {
        loadTwins();
        home.feed("item", feed);

        assertThat(refused("replay", "item")).contains("differ only in state");
        assertThat(whole("item")).containsExactly("A|open", "A|paid");
    }

    @Test
    void aTwinOfAnEarlierLoadIsToldFromThatOfALaterOne() {
        home.feed("item", FEED.formatted(STATE)).load("item", "1.csv", "code,state\nA,open\n");
        home.feed("item", FEED.formatted("")).load("item", "2.csv", "code\nB\n");
        home.feed("item", FEED.formatted(STATE)).load("item", "3.csv", "code,state\nA,paid\n");
        home.execute("update item set code = code where state = 'open'");

        succeeds("undo", "item", "--load", "2");

        assertThat(whole("item")).containsExactly("A|open", "A|paid");
    }

    @Test
    void twinsMayAllChangeAlike() {
        loadTwins();
        home.feed("item", FEED.formatted(", area: {}"));

        succeeds("replay", "item");

        assertThat(whole("item")).containsExactly("A|open|Coast", "A|paid|Coast");
    }

    private void loadTwins() {
        home.feed("item", FEED.formatted(STATE));
        home.load("item", "1.csv", "code,state,size,area\nA,open,2,Coast\n");
        home.load("item", "2.csv", "code,state,size,area\nA,paid,1,Coast\n");
    }
}
