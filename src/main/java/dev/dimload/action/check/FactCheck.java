package dev.dimload.action.check;

import dev.dimload.fact.FactParser;
import dev.dimload.fact.FactTable;
import dev.dimload.fact.TrackedFacts;
import dev.dimload.feed.Column;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks a fact feed against its table and the tables that it looks up. */
final class FactCheck {
    private final Session session;
    private final FactFeed feed;
    private final List<Finding> findings = new ArrayList<>();

    private FactCheck(Session session, FactFeed feed) {
        this.session = session;
        this.feed = feed;
    }

    static List<Finding> of(Session session, FactFeed feed, Feeds feeds) {
        FactCheck check = new FactCheck(session, feed);
        check.findings.addAll(SourceCheck.of(session, feeds, feed, FactParser.headers(feed)));
        // First, since the facts' links go by the names that their dimensions have now.
        LookupFindings lookups = LookupFindings.ofTargets(session, feeds, feed, check.findings);
        TrackedFacts tracked = TrackedFacts.follow(session, feed);
        check.noting(() -> tracked.checkLoadable(false));
        check.noting(() -> tracked.checkMovable(feeds));
        feed.dimensions()
                .forEach(name ->
                        tracked.keysOfAnother(feeds, name).map(Finding::inData).ifPresent(check.findings::add));
        tracked.table().ifPresent(table -> {
            check.columns(table);
            check.noting(() -> check.adviseIndex(table));
            lookups.checkKeysIn(table);
        });
        return check.findings;
    }

    private void columns(Table table) {
        FactTable.problems(feed, table).forEach(problem -> findings.add(Finding.inFeed(problem)));
        Stream<String> names = Stream.concat(
                feed.columns().stream().map(Column::name),
                feed.lookups().stream().map(Lookup::column));
        findings.addAll(Check.ofColumns(table, feed.columns(), present(table, names.toList())));
    }

    private void adviseIndex(Table table) {
        KeyColumns identity = KeyColumns.of(session, table, present(table, feed.identity()), false);
        if (!table.owned() && identity.size() == feed.identity().size() && !identity.isIndexed()) {
            findings.add(Finding.advice(identity.indexAdvice()));
        }
    }

    private void noting(Runnable check) {
        try {
            check.run();
        } catch (WrongSetup misfit) {
            findings.add(Finding.inFeed(misfit.getMessage()));
        }
    }

    private static List<TableColumn> present(Table table, List<String> names) {
        return names.stream().flatMap(name -> table.column(name).stream()).toList();
    }
}
