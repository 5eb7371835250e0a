package dev.dimload.dimension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.WithHome;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnTypesTest extends WithHome {
    @Test
    void oneRowBringsEveryTypeOfChangeAndCountsOnce() {
        home.feed("crew", """
                key: [badge]
                columns:
                  badge: {type: integer}
                  born: {type: date, scd: 0}
                  mail: {scd: 1}
                  cabin: {scd: 1, overwrite: current}
                  rank: {scd: 6, current: rank_now}
                  ship: {scd: 3, previous: [ship_before, ship_earlier]}
                  run: {scd: none}
                """);
        String header = "badge,born,mail,cabin,rank,ship,run\n";
        home.load("crew", "2023-05-01.csv", header + "4,1990-02-03,m1,c1,cadet,Tern,r1\n");

        assertThat(home.load("crew", "2023-06-01.csv", header + "4,1991-02-03,m2,c2,mate,Gull,r2\n")
                        .counts())
                .isEqualTo("read=1 type2=1 fixed=1");
        assertThat(home.load("crew", "2023-07-01.csv", header + "4,1990-02-03,m3,c3,mate,Skua,r3\n")
                        .counts())
                .isEqualTo("read=1 type3=1");
        assertThat(home.load("crew", "2023-08-01.csv", header + "4,1990-02-03,m4,c3,mate,Skua,r4\n")
                        .counts())
                .isEqualTo("read=1 type1=1");
        assertThat(home.load("crew", "2023-09-01.csv", header + "4,1990-02-03,m4,c3,mate,Skua,r5\n")
                        .counts())
                .isEqualTo("read=1 unchanged=1");

        assertThat(home.history(
                        "crew", "badge, born, mail, cabin, rank, rank_now, ship, ship_before, ship_earlier, run"))
                .containsExactly(
                        "4|1990-02-03|m4|c1|cadet|mate|Skua|Gull|Tern|r1|2023-05-01|2023-06-01|f",
                        "4|1990-02-03|m4|c3|mate|mate|Skua|Gull|Tern|r2|2023-06-01|-|t");
        assertThat(home.read("inbox/crew/reports/2_fixed.csv"))
                .isEqualTo(
                        "line,key,column,value,reason\n2,4,born,1991-02-03,\"the column is Type 0, so it stays \"\"1990-02-03\"\"\"\n");
    }

    @Test
    void aNullTypeZeroValueIsFilledOnceAndCanThenFailAFile() {
        home.feed("crew", "{key: badge, on_fixed_change: fail, columns: {badge: {}, port: {scd: 0}}}");
        home.load("crew", "a.csv", "badge,port\n1,\n");

        assertThat(home.load("crew", "b.csv", "badge,port\n1,Vigo\n").counts()).isEqualTo("read=1 type1=1");
        assertFails(
                home.tryLoad("crew", "c.csv", "badge,port\n2,Cork\n1,\n"), "line 3", "port", "Vigo", "on_fixed_change");
        assertThat(home.load("crew", "d.csv", "badge,port\n1,Cork\n1,Vigo\n").counts())
                .isEqualTo("read=2 duplicate=1 unchanged=1");
        assertThat(home.rows("select badge, port from crew")).containsExactly("1|Vigo");
    }

    @Test
    void everyTypeComparesByValueAndNotBySpelling() {
        home.feed("probe", """
                key: [n, at]
                columns:
                  n: {type: numeric}
                  at: {type: timestamptz}
                  a: {type: "numeric(6,2)"}
                  b: {type: char(5)}
                  c: {type: real}
                  d: {type: double precision}
                  e: {type: boolean}
                  f: {type: time}
                  g: {type: timestamp}
                  h: {type: uuid}
                """);
        String header = "n,at,a,b,c,d,e,f,g,h\n";
        home.load(
                "probe",
                "a.csv",
                header
                        + "1.50,2022-03-04 10:00:00Z,7,xy,1e10,0.1,yes,09:30,2022-03-04,0A0A0A0A-0A0A-0A0A-0A0A-0A0A0A0A0A0A\n");

        assertThat(home.load(
                                "probe",
                                "b.csv",
                                header
                                        + "1.5,2022-03-04T12:00+02:00,7.004,xy ,10000000000,0.10,T,09:30:00,2022-03-04 00:00:00.0,0a0a0a0a-0a0a-0a0a-0a0a-0a0a0a0a0a0a\n")
                        .counts())
                .isEqualTo("read=1 unchanged=1");
    }

    @Test
    void awkwardTextSurvivesEveryPathIntoTheTableAndBack() {
        home.feed("memo", "{key: id, columns: {id: {}, 'se\"l?ect #:?x': {from: body}}}");
        String awkward = "\"a\\N\tb\n{c,\"\"d\"\"} '); -- ${body} \uD83D\uDE00 %d\"";
        IntFunction<IntFunction<String>> lines = round -> n -> "k\\" + n + "," + awkward.formatted(round);
        home.load("memo", "2022-01-01.csv", numbered("id,body", 1, 2500, lines.apply(1)));
        List<String> first = whole("memo");

        assertThat(home.load("memo", "2022-03-01.csv", numbered("id,body", 1, 2500, lines.apply(1)))
                        .counts())
                .isEqualTo("read=2500 unchanged=2500");
        home.load("memo", "2022-02-01.csv", numbered("id,body", 7, 7, lines.apply(2)));

        assertThat(home.rows("select \"se\"\"l?ect #:?x\" from memo where id = 'k\\7' order by valid_from"))
                .containsExactlyElementsOf(Stream.of(1, 2, 1)
                        .map(n -> "a\\N\tb\n{c,\"d\"} '); -- ${body} \uD83D\uDE00 " + n)
                        .toList());
        undo("memo");
        assertThat(whole("memo")).isEqualTo(first);
    }

    @Test
    void thePartsOfAKeyStayApartAndNoneMayBeEmpty() {
        home.feed("bin", "{key: [aisle, shelf], columns: {aisle: {}, shelf: {}, item: {}}}");

        assertThat(home.load("bin", "a.csv", "aisle,shelf,item\n1,23,x\n12,3,y\n")
                        .counts())
                .isEqualTo("read=2 new=2");
        assertFails(
                home.tryLoad("bin", "b.csv", "aisle,shelf,item\n9,,z\n"),
                "b.csv",
                "line 2",
                "shelf",
                "part of the key");
    }

    @Test
    void keysCanIgnoreCaseAndKeepTheirFirstSpelling() {
        home.feed("sku", "{key: code, key_case: insensitive, columns: {code: {}, name: {}}}");
        home.load("sku", "2022-02-01.csv", "code,name\nÉb1,pin\n");

        assertThat(home.load("sku", "2022-03-01.csv", "code,name\nÉB1,peg\néb1,nail\n")
                        .counts())
                .isEqualTo("read=2 duplicate=1 type2=1");
        home.load("sku", "2022-01-01.csv", "code,name\néB1,tack\n");

        assertThat(home.history("sku", "code, name"))
                .containsExactly(
                        "Éb1|tack|2022-01-01|2022-02-01|f",
                        "Éb1|pin|2022-02-01|2022-03-01|f",
                        "Éb1|nail|2022-03-01|-|t");
    }

    @Test
    void aKeyThatIgnoresCaseKeepsItsFirstSpellingInAFileAndMatchesPaddedOnes() {
        home.feed("sku", "{key: code, key_case: insensitive, columns: {code: {}, name: {}}}");
        home.load("sku", "a.csv", "code,name\nAb,pin\nAB,peg\n");
        home.execute("update sku set code = code || ' '");

        assertThat(home.load("sku", "b.csv", "code,name\nab,peg\n").counts()).isEqualTo("read=1 unchanged=1");
        assertThat(home.rows("select code, name from sku")).containsExactly("Ab |peg");
    }

    @Test
    void auditColumnsTellWhoMadeAndWhoChangedARow() {
        home.feed("lead", """
                key: id
                system: {surrogate: pk, current: state, current_values: [Live, Past], open_end: "9999-12-31",
                         created_at: made, created_by: maker, updated_at: changed, updated_by: changer}
                columns: {id: {}, stage: {}}
                """);
        home.load("lead", "2022-01-01.csv", "id,stage\n1,cold\n2,cold\n");
        home.load("lead", "2022-02-01.csv", "id,stage\n1,warm\n2,cold\n");

        assertThat(
                        home.rows(
                                "select id, state, valid_to::date, maker = user, changer = user, changed > made from lead order by pk"))
                .containsExactly("1|Past|2022-02-01|t|t|t", "2|Live|9999-12-31|t|-|-", "1|Live|9999-12-31|t|-|-");
    }
}
