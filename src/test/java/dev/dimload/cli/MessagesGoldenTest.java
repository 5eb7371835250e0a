package dev.dimload.cli;

import dev.dimload.Golden;
import dev.dimload.TestHome;
import dev.dimload.WithHome;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

/** Keeps what the commands print, as transcripts. A line that starts with "!" went to standard error. */
class MessagesGoldenTest extends WithHome {
    private static final String SHOP = """
            key: code
            snapshot: '*full*'
            columns: {code: {}, area: {}, phone: {scd: 1}, owner: {scd: 3}, staff: {type: integer}}
            """;
    private static final String SALE = """
            kind: fact
            key: n
            time: day
            columns: {n: {type: integer}, day: {type: date}, amount: {type: 'numeric(8,2)'}}
            lookups: {shop_sk: {dimension: shop, from: shop}}
            """;
    private static final String SHOP_HEADER = "code,area,phone,owner,staff";
    private static final String SHOPS = SHOP_HEADER + "\nA,Coast,11,Ann,3\nB,Hills,22,Bob,4\nC,Moors,33,Cy,5\n";
    private static final String SALES = "n,day,amount,shop\n1,2024-01-10,5.00,A\n2,2024-03-10,7.50,A\n";

    private final StringBuilder transcript = new StringBuilder();

    @Test
    void dimensionLoads() {
        home.feed("shop", SHOP);
        load("shop", "2024-01-01.csv", SHOPS);
        load("shop", "2024-01-01.csv", SHOPS);
        load("shop", "2024-03-01.csv", shops("A,Lakes,11,Ann,3", "B,Hills,99,Bob,4", "C,Moors,33,Di,5", "D,Fens,,,"));
        load("shop", "2024-02-01.csv", shops("A,Dales,11,Ann,3", "B,Hills,22,Bob,4"));
        load("shop", "2024-04-01.csv", SHOP_HEADER + ",extra\nD,Fens,44,Ed,1,x\nD,Fens,44,Ed,1,x\n");
        load("shop", "full_2024-05-01.csv", shops("A,Lakes,11,Ann,3", "B,Hills,99,Bob,4", "C,Moors,33,Di,5"));
        load("shop", "2024-06-01.csv", shops("A,Coast,11,Ann,3"), "--dry-run");
        load("shop", "2024-06-01.csv", shops("A,Coast,11,Ann,3"), "--json");
        run("history", "shop", "A");
        run("history", "shop", "D");
        run("history", "shop", "Z");
        keep("dimension-loads");
    }

    @Test
    void factLoads() {
        loadStar();
        load("sale", "2.csv", "n,day,amount,shop\n1,2024-01-10,5.00,A\n2,2024-03-10,8.005,A\n3,2024-03-11,1,Z\n");
        load("sale", "3.csv", "n,day,amount,shop\n4,2024-03-12,2.00,\n", "--json");
        load("shop", "2024-02-01.csv", shops("A,Lakes,11,Ann,3", "Z,Fens,55,Zoe,1"));
        run("check");
        home.execute("delete from shop where code = 'A'");
        run("check");
        keep("fact-loads");
    }

    @Test
    void badRows() {
        String rows = shops("A,Coast,11,Ann,many", "B,Hills,22,Bob,4");
        home.feed("shop", SHOP);
        load("shop", "2024-01-01.csv", rows);
        load("shop", "2024-01-02.csv", "code,aera,phone,owner,staff\nA,Coast,11,Ann,3\n");
        load("shop", "2024-01-03.csv", shops("A,Coast,11,Ann,3", "A,Hills,11,Ann,3"));
        home.feed("shop", SHOP + "max_rejects: 1\n");
        load("shop", "2024-01-04.csv", rows);
        home.execute("update dimload.load set started_at = '2024-03-01 12:00Z'");
        run("status");
        keep("bad-rows");
    }

    @Test
    void aWrongFeedFile() {
        home.feed("shop", "key: cod\nsnapshoot: true\ncolumns:\n  code: {type: intger}\n  area: {scd: 7}\n");
        run("check");
        load("shop", "2024-01-01.csv", SHOPS);
        home.feed("shop", SHOP);
        load("shops", "2024-01-01.csv", SHOPS);
        keep("wrong-feed-file");
    }

    @Test
    void theBrake() {
        home.feed("shop", SHOP);
        load("shop", "full_2024-01-01.csv", numbered(SHOP_HEADER, 1, 100, n -> n + ",Coast,11,Ann,3"));
        load("shop", "full_2024-01-02.csv", SHOP_HEADER + "\n");
        String half = numbered(SHOP_HEADER, 1, 50, n -> n + ",Coast,11,Ann,3");
        load("shop", "full_2024-01-03.csv", half);
        load("shop", "full_2024-01-03.csv", half, "--force");
        keep("brake");
    }

    @Test
    void sealedHistory() {
        home.feed("shop", SHOP);
        load("shop", "2024-01-01.csv", SHOPS);
        load("shop", "2024-03-01.csv", shops("A,Lakes,11,Ann,3"));
        home.feed("shop", SHOP.replace("area: {}", "area: {scd: 1}"));
        load("shop", "2024-02-01.csv", shops("A,Dales,11,Ann,3"));
        load("shop", "2024-04-01.csv", shops("A,Fens,11,Ann,3"));
        keep("sealed-history");
    }

    @Test
    void aDroppedDimensionUnderFacts() {
        loadStar();
        home.execute("drop table shop");
        load("shop", "2024-02-01.csv", shops("A,Lakes,11,Ann,3"));
        load("sale", "2.csv", "n,day,amount,shop\n3,2024-03-11,1.00,B\n");
        run("check");
        keep("dropped-dimension");
    }

    @Test
    void undoAndItsRefusals() {
        loadStar();
        load("shop", "2024-02-01.csv", shops("A,Lakes,11,Ann,3", "D,Fens,44,Ed,1"));
        home.execute("update shop set area = 'mended' where code = 'D'");
        run("undo", "shop");
        home.execute("update shop set area = 'Fens' where code = 'D'");
        run("undo", "shop");
        run("undo", "sale");
        run("undo", "sale");
        keep("undo");
    }

    @Test
    void init() {
        String sample = home.write(
                        "given/Towns_2024-03-01.csv", "Town No;Name;Area;Founded\n007;Ayr;12,50;31.01.1205\n")
                .toString();
        run("init", sample, "--key", "town");
        run("init", sample, "--key", "town_no");
        transcript.append(home.read("routes/towns.yaml")).append('\n');
        run("init", sample, "--key", "town_no");
        keep("init");
    }

    private static String shops(String... rows) {
        return SHOP_HEADER + "\n" + String.join("\n", rows) + "\n";
    }

    private void loadStar() {
        home.feed("shop", SHOP).feed("sale", SALE);
        load("shop", "2024-01-01.csv", SHOPS);
        load("sale", "1.csv", SALES);
    }

    private void load(String feed, String name, String content, String... options) {
        run(ArrayUtils.addAll(
                new String[] {"load", feed, home.write("given/" + name, content).toString()}, options));
    }

    private void run(String... arguments) {
        TestHome.Result result = home.run(arguments);
        transcript.append("$ dimload " + String.join(" ", arguments) + "\n" + result.out());
        result.err().lines().forEach(line -> transcript.append("! " + line + "\n"));
        transcript.append("[exit " + result.exit() + "]\n\n");
    }

    /** Masks what differs from run to run. Times in the files' own year, 2024, stay. */
    private void keep(String name) {
        String masked = transcript
                .toString()
                .replace(home.path().toString(), "HOME")
                .replaceAll("postgresql://\\S+", "DATABASE")
                .replaceAll("(?!2024)\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?", "NOW")
                .replaceAll("\"millis\":\\d+", "\"millis\":DURATION")
                .replaceAll("\\b\\d[\\d.,]* m?s\\b", "DURATION");
        Golden.check("messages/" + name, masked);
    }
}
