package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.WithHome;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangingFeedTest extends WithHome {
    @Test
    void aNewColumnIsFilledInByTheFirstLoadThatCarriesIt() {
        home.feed("farm", "{key: id, columns: {id: {}, crop: {}}}");
        home.load("farm", "2022-01-01.csv", "id,crop\n1,oats\n");
        home.load("farm", "2022-03-01.csv", "id,crop\n1,rye\n");
        home.feed("farm", "{key: id, columns: {soil: {optional: true}, id: {}, crop: {}}}");
        home.load("farm", "2022-04-01.csv", "id,crop\n1,rye\n");

        assertThat(home.load("farm", "2022-05-01.csv", "id,crop,soil\n1,rye,clay\n")
                        .counts())
                .isEqualTo("read=1 type1=1");
        assertThat(home.load("farm", "2022-06-01.csv", "id,crop,soil\n1,rye,loam\n")
                        .counts())
                .isEqualTo("read=1 type2=1");
        home.load("farm", "2022-02-01.csv", "id,crop\n1,flax\n");

        assertThat(home.history("farm", "id, crop, soil"))
                .containsExactly(
                        "1|oats|-|2022-01-01|2022-02-01|f",
                        "1|flax|-|2022-02-01|2022-03-01|f",
                        "1|rye|clay|2022-03-01|2022-06-01|f",
                        "1|rye|loam|2022-06-01|-|t");
        IntStream.range(0, 5).forEach(load -> undo("farm"));
        assertThat(home.history("farm", "id, crop, soil")).containsExactly("1|oats|-|2022-01-01|-|t");
    }

    @Test
    void aLateRowThatCarriesANewColumnTakesOverItsFilling() {
        home.feed("farm", "{key: id, columns: {id: {}}}");
        home.load("farm", "2022-01-01.csv", "id\n1\n2\n");
        home.feed("farm", "{key: id, columns: {id: {}, soil: {}}}");
        home.load("farm", "2022-03-01.csv", "id,soil\n1,clay\n2,loam\n");
        home.load("farm", "2022-02-01.csv", "id,soil\n1,clay\n2,clay\n");

        assertThat(home.history("farm", "id, soil"))
                .containsExactly("1|clay|2022-01-01|-|t", "2|clay|2022-01-01|2022-03-01|f", "2|loam|2022-03-01|-|t");
    }

    @Test
    void undoKeepsACurrentColumnRightThatWasAddedLater() {
        home.feed("farm", "{key: id, columns: {id: {}, crop: {}}}");
        home.load("farm", "2022-01-01.csv", "id,crop\n1,oats\n");
        home.load("farm", "2022-02-01.csv", "id,crop\n1,rye\n");
        home.feed("farm", "{key: id, columns: {id: {}, crop: {scd: 6}}}");
        home.load("farm", "2022-03-01.csv", "id,crop\n1,rye\n");
        undo("farm");
        undo("farm");

        assertThat(home.rows("select crop, current_crop from farm")).containsExactly("oats|oats");
    }

    @Test
    void aChangedScdSealsTheHistoryBeforeIt() {
        home.feed("farm", "{key: id, columns: {id: {}, crop: {scd: 2}}}");
        home.load("farm", "2022-01-01.csv", "id,crop\n1,oats\n2,oats\n");
        home.load("farm", "2022-03-01.csv", "id,crop\n1,rye\n2,rye\n");
        home.feed("farm", "{key: id, columns: {id: {}, crop: {scd: 6, current: crop_now}}}");

        assertThat(home.load("farm", "2022-06-01.csv", "id,crop\n1,flax\n").err())
                .contains("sealed");
        assertFails(home.tryLoad("farm", "2022-02-01.csv", "id,crop\n1,peas\n"), "line 2", "sealed");
        assertThat(home.load("farm", "2022-02-02.csv", "id,crop\n1,rye\n").counts())
                .isEqualTo("read=1 unchanged=1");
        home.load("farm", "2022-04-01.csv", "id,crop\n1,peas\n");

        assertThat(home.history("farm", "id, crop, crop_now"))
                .containsExactly(
                        "1|oats|flax|2022-01-01|2022-03-01|f",
                        "1|rye|flax|2022-03-01|2022-04-01|f",
                        "1|peas|flax|2022-04-01|2022-06-01|f",
                        "1|flax|flax|2022-06-01|-|t",
                        "2|oats|rye|2022-01-01|2022-03-01|f",
                        "2|rye|rye|2022-03-01|-|t");
    }

    @Test
    void aColumnThatLeavesTheFeedStaysInTheTable() {
        home.feed("farm", "{key: id, columns: {id: {}, owner: {scd: 1}, crop: {}}}");
        home.load("farm", "2022-01-01.csv", "id,owner,crop\n1,x,oats\n");
        home.load("farm", "2022-03-01.csv", "id,owner,crop\n1,y,rye\n");
        home.feed("farm", "{key: id, columns: {id: {}, crop: {}}}");

        assertFails(home.run("undo", "farm"), "owner", "no longer in the feed");
        assertThat(home.load("farm", "2022-02-01.csv", "id,owner,crop\n1,z,flax\n")
                        .err())
                .contains("ignored", "owner");
        assertThat(home.history("farm", "id, owner, crop"))
                .containsExactly(
                        "1|y|oats|2022-01-01|2022-02-01|f",
                        "1|-|flax|2022-02-01|2022-03-01|f",
                        "1|y|rye|2022-03-01|-|t");
    }

    @Test
    void aChangedKeyIsAWrongFeedFile() {
        home.feed("farm", "{key: id, columns: {id: {}, crop: {}}}");
        home.load("farm", "a.csv", "id,crop\n1,oats\n");
        home.feed("farm", "{key: [id, field], columns: {id: {}, field: {}, crop: {}}}");

        TestHome.Result result = home.tryLoad("farm", "b.csv", "id,field,crop\n1,1,oats\n");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("farm.yaml", "was loaded by the key [id]");
    }

    @Test
    void aChangedTypeIsNamedAndNotApplied() {
        home.feed("farm", "{key: id, columns: {id: {}, acres: {type: integer}}}");
        home.load("farm", "a.csv", "id,acres\n1,5\n");
        home.feed("farm", "{key: id, columns: {id: {}, acres: {type: bigint}}}");

        assertThat(home.load("farm", "b.csv", "id,acres\n1,6\n").err())
                .contains("acres is read as integer", "alter table");
    }
}
