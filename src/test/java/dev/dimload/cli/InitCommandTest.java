package dev.dimload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import dev.dimload.TestHome.Result;
import dev.dimload.cli.init.InitOptions;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
    @AutoClose
    private final TestHome home = new TestHome();

    private String settings(String feed) {
        return home.read("routes/" + feed + ".yaml").replaceAll(" *#.*", "").replaceAll("(?m)^\n", "");
    }

    @Test
    void aSampleGivesAFeedThatLoadsItWithoutADatabaseBeingAsked() {
        String sample = "Account No;Balance;Opened;Valid From;2024\n007;12,50;31.01.2024;x;1\n";
        String url = home.env().put("DIMLOAD_DATABASE_URL", "not a URL");
        Result init = home.run(
                "init", home.write("Bank Accounts_2024-03-01.csv", sample).toString(), "--key", "account_no");
        home.env().put("DIMLOAD_DATABASE_URL", url);

        assertThat(init.exit()).as(init.all()).isZero();
        assertThat(home.files("routes")).containsExactly("bank_accounts.yaml", "feed.schema.json");
        home.load("bank_accounts", "a.csv", sample);
        assertThat(home.rows("select account_no, balance, opened, source_valid_from, column_2024 from bank_accounts"))
                .containsExactly("007|12.50|2024-01-31|x|1");
    }

    @Test
    void aFileThatIsNotUtf8NeedsItsEncodingWhichTheFeedKeeps() {
        String file = home.write("town.csv", "id,name\n1,Köln\n".getBytes(StandardCharsets.ISO_8859_1))
                .toString();

        assertThat(home.run("init", file, "--key", "id").err()).contains("set --encoding");
        assertThat(home.run("init", file, "--key", "id", "--encoding", "windows-1252")
                        .exit())
                .isZero();
        assertThat(home.run("load", "town", file).exit()).isZero();
        assertThat(home.rows("select name from town")).containsExactly("Köln");
    }

    @Test
    void itNeverOverwritesAFeedNorAddsOneThatClashes() {
        String own = "{table: shop, key: [id], columns: {id: {}}}";
        String file = home.feed("card", own).write("card.csv", "id\n1\n").toString();

        assertThat(home.run("init", file, "--key", "id").err()).contains("is there already");
        assertThat(home.run("init", file, "--key", "id", "--name", "shop").err())
                .contains("nothing was written");
        assertThat(home.run("init", file, "--key", "idd", "--name", "other"))
                .isEqualTo(new Result(2, "", "dimload: --key \"idd\" is not a column; did you mean \"id\"?\n"));
        assertThat(home.files("routes")).containsExactly("card.yaml");
        assertThat(home.read("routes/card.yaml")).isEqualTo(own);
    }

    @ParameterizedTest
    @CsvSource({
        "Customers_20240301_120000.csv.gz, customers",
        "2024-03-01 Städte.txt, stadte",
        "top100_31.01.2024.csv, top100",
        "v1.2, v1_2"
    })
    void aFeedIsNamedAfterItsFileLessAnyDate(String file, String feed) {
        assertThat(InitOptions.feedOfFile(file)).isEqualTo(feed);
    }

    @Test
    void aTableThatSsisFilledIsRecognisedAndCarriedOn() {
        home.execute("""
                create table "DimCustomer" ("CustomerKey" int generated always as identity primary key, "CustomerID" text,
                    "Name" text, "Region" text, "PreviousRegion" text, "Tier" text, "CurrentTier" text,
                    shout text generated always as (upper("Name")) stored, "StartDate" date, "EndDate" date,
                    "Status" varchar(10), "IsInferred" bit, "CreatedDate" timestamp, "ModifiedBy" text);
                insert into "DimCustomer" ("CustomerID", "Name", "StartDate", "EndDate", "Status")
                values ('A', 'Ann', '2020-01-01', '9999-12-31', 'Current')""");

        assertThat(home.run("init", "--table", "dimcustomer", "--key", "customer_id")
                        .exit())
                .isZero();

        assertThat(settings("customer")).isEqualTo("""
                table: public.DimCustomer
                key: [CustomerID]
                columns:
                  CustomerID: {}
                  Name: {scd: 2}
                  Region: {scd: 3, previous: [PreviousRegion]}
                  Tier: {scd: 6, current: CurrentTier}
                system:
                  surrogate: CustomerKey
                  valid_from: StartDate
                  valid_to: EndDate
                  current: Status
                  inferred: IsInferred
                  created_at: CreatedDate
                  updated_by: ModifiedBy
                  current_values: [Current, Expired]
                  open_end: "9999-12-31"
                """);
        home.load("customer", "c_2024-03-01.csv", "Customer ID,Name,Region,Tier\nA,Anne,N,red\n");
        assertThat(home.rows("select shout, \"EndDate\", \"Status\" from \"DimCustomer\" order by 2"))
                .containsExactly("ANN|2024-03-01|Expired", "ANNE|9999-12-31|Current");
    }

    @Test
    void aDbtSnapshotKeepsItsValidityAndTheMembersOwnDatesAndFlags() {
        home.execute("""
                create table staff (id int, start_date date, is_active boolean, dbt_scd_id text,
                                    dbt_valid_from timestamp, dbt_valid_to timestamp);
                insert into staff values (1, '2019-01-01', true, 'x', '2020-01-01', '2021-01-01'),
                                         (1, '2019-01-01', false, 'y', '2021-01-01', null)""");

        home.run("init", "--table", "staff", "--key", "id");

        assertThat(settings("staff")).isEqualTo("""
                table: public.staff
                key: [id]
                columns:
                  id: {}
                  start_date: {scd: 2}
                  is_active: {scd: 2}
                system:
                  valid_from: dbt_valid_from
                  valid_to: dbt_valid_to
                """);
        assertThat(home.load("staff", "s.csv", "id,start_date,is_active\n1,2019-01-01,yes\n")
                        .counts())
                .isEqualTo("read=1 type2=1");
    }

    @Test
    void aTableWithOneRowForEachKeyIsOverwrittenWhateverItsDatesAreCalled() {
        home.execute("create table lease (ref text primary key, start_date date, end_date date)");

        home.run("init", "--table", "lease", "--key", "ref");

        assertThat(settings("lease")).isEqualTo("""
                table: public.lease
                key: [ref]
                columns:
                  ref: {}
                  start_date: {scd: 1}
                  end_date: {scd: 1}
                """);
        assertThat(home.run("check")).isEqualTo(new Result(0, "lease  ok          public.lease\n", ""));
    }

    @Test
    void anEmptyTablesOpenEndComesFromItsDefault() {
        home.execute("""
                create table card (id text, tier text, "EffectiveFrom" timestamptz not null,
                    "EffectiveTo" timestamptz not null default '2999-12-31Z', "CurrentFlag" char(1) not null)""");

        home.run("init", "--table", "card", "--key", "id");
        home.load("card", "c_2024-03-01.csv", "id,tier\nA,red\n");

        assertThat(home.rows("table card")).containsExactly("A|red|2024-03-01 00:00:00+00|2999-12-31 00:00:00+00|Y");
    }
}
