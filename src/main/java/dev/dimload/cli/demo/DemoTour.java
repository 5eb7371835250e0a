package dev.dimload.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.cli.Workspace;
import dev.dimload.cli.print.ResultPrinter;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.Problems;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Shows what the examples made of their samples. */
public final class DemoTour {
    private record Sight(String feed, String heading, String sql) {}

    private static final List<Sight> SIGHTS = List.of(
            new Sight("employee", """
                    Types 0, 1 and 2: dim_employee
                    Ada's promotion and Cleo's new name each began a version. Ada's move overwrote her current
                    one only. A row that changed Ben's fixed permanent address is in inbox/employee/reports/.""", """
                    select employee_id as id, first_name, last_name, designation, present_address,
                           valid_from::date, valid_to::date
                    from dim_employee where employee_id <= 4 order by 1, dim_employee.valid_from"""),
            new Sight("person", """
                    Type 6: dim_person
                    Pia went from student to working. Each version has the status then and the status now.""", """
                    select name, status, current_status, valid_from::date, valid_to::date
                    from dim_person where person_id <= 2 order by person_id, dim_person.valid_from"""),
            new Sight("customer", """
                    Type 3: dim_customer
                    Example Outfitters moved to Northwest, and its one row remembers West.""", """
                    select customer_id, name, region, previous_region
                    from dim_customer where customer_id between 'C101' and 'C104' order by 1"""),
            new Sight("client", """
                    A plain upsert: dim_client
                    Changed rows were overwritten, and the audit columns say when and by whom.""", """
                    select client_ref, town, credit_limit, created_at::timestamp(0), updated_at::timestamp(0), updated_by
                    from dim_client where client_ref in ('00017', '00042', '00108') order by 1"""),
            new Sight("sale", """
                    Sales by the old region and by the new: fact_sale
                    The sales of Example Outfitters count under either, as the query chooses.""", """
                    select by.name as grouped_by, by.region,
                           sum(amount) filter (where customer_id = 'C101') as its_sales, sum(amount) as region_total
                    from fact_sale join dim_customer c using (customer_sk),
                         lateral (values ('previous_region', coalesce(c.previous_region, c.region)),
                                         ('region', c.region)) as by (name, region)
                    group by 1, 2 having bool_or(customer_id = 'C101') order by 1"""));

    private static final String EARLY_SALE = """
            select order_id, amount, customer_sk, customer_id, name, region, is_inferred
            from fact_sale join dim_customer using (customer_sk) where order_id = 1005""";

    private final Workspace workspace;
    private final Feeds feeds;
    private String withPlaceholder = "";

    public DemoTour(Workspace workspace, Feeds feeds) {
        this.workspace = workspace;
        this.feeds = feeds;
    }

    /** Keeps a picture of the early sale while its customer is a placeholder, which a later day fills in. */
    public void lookAfterDay() {
        if (has("sale") && workspace.read(session -> session.exists(EARLY_SALE + " and is_inferred"))) {
            withPlaceholder = table(EARLY_SALE);
        }
    }

    public void print(PrintStream out) {
        SIGHTS.stream().filter(sight -> has(sight.feed())).forEach(sight -> section(sight.heading(), sight.sql(), out));
        if (!has("sale")) {
            return;
        }
        out.printf("%n== A sale that arrived before its customer%n");
        if (withPlaceholder.isEmpty()) {
            out.println("Order 1005 took a placeholder for C104, which has since been filled in.");
        } else {
            out.printf("On day 2, order 1005 named C104, which no file had listed, so it took a placeholder.%n%n");
            out.println(withPlaceholder);
            out.println("On day 3 the customer's own row filled it in, under the same surrogate key.");
        }
        out.println();
        out.print(table(EARLY_SALE));
    }

    private void section(String heading, String sql, PrintStream out) {
        out.printf("%n== %s%n%n%s", heading, table(sql));
    }

    private boolean has(String feed) {
        return feeds.find(feed).isPresent();
    }

    private String table(String sql) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        workspace.read(session -> {
            try (Statement statement = session.connection().createStatement()) {
                return ResultPrinter.print(statement.executeQuery(sql), new PrintStream(text, true, UTF_8));
            } catch (SQLException e) {
                throw Problems.explain(e);
            }
        });
        return text.toString(UTF_8);
    }
}
