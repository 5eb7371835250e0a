package dev.dimload.ledger;

import static java.util.stream.Collectors.toMap;

import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Carries the new name of a feed or of a column through all that the ledger holds. */
public record Renames(Session session) {

    /** The loads go along, but for those of another table that the old name has loaded since it was set aside. */
    public void feed(String from, String to) {
        String loads = "feed = ? or id in (select load_id from dimload.state where feed = ?)";
        session.update("update dimload.load set feed = ? where " + loads, to, from, from);
        history(from, to);
        session.update("update dimload.repair set feed = ? where feed = ?", to, from);
        // A history that was set aside left its erasures under the feed's name, where they hold for the next table too.
        session.update("""
                insert into dimload.erasure select ?, key_columns, key, columns, starts, lifted_after from dimload.erasure
                where feed = split_part(?, ' ', 1) except select * from dimload.erasure on conflict do nothing""", to, from);
    }

    /** Frees a feed's name for another table, and keeps its history for a feed that may come back to this one. */
    public void setAside(String feed) {
        history(feed, feed + " " + UUID.randomUUID());
    }

    /** The map goes from each old name to the new. */
    public void columns(String feed, Map<String, String> renamed) {
        session.update("update dimload.state set written_as = columns where feed = ? and written_as is null", feed);
        for (String list : List.of("key", "columns", "absent", "fills", "pending")) {
            replace("state", list, feed, renamed);
        }
        replace("erasure", "key_columns", feed, renamed);
        replace("erasure", "columns", feed, renamed);
        replace("sighting", "rider_columns", feed, renamed);
        replace("fact_block", "columns", feed, renamed);
        replace("known_table", "column_names", feed, renamed);
        replace("former_shape", "columns", feed, renamed);
        replace("former_column", "columns", feed, renamed);
        List<String> rules = new FeedStates(session, feed).everyRule();
        Map<String, String> newRules =
                rules.stream().collect(toMap(rule -> rule, rule -> FeedState.Shape.renaming(rule, renamed)));
        replace("state", "rules", feed, newRules);
        replace("former_shape", "rules", feed, newRules);

        FactLinks links = new FactLinks(session);
        List<FactLinks.Link> old = links.ofFacts(feed);
        links.forget(feed);
        for (FactLinks.Link link : old) {
            String column = renamed.getOrDefault(link.column(), link.column());
            String time = link.time() == null ? null : renamed.getOrDefault(link.time(), link.time());
            links.insert(new FactLinks.Link(feed, link.dimension(), column, time, link.zone(), link.highWaterMark()));
        }
        session.update("""
                update dimload.sample set column_name = new from unnest(?::text[], ?::text[]) as u(old, new)
                where column_name = old and load_id in (select id from dimload.load where feed = ?)""", renamed.keySet(), renamed.values(), feed);
        // A dimension's load notes the facts that it moved under their feed and column.
        session.update("""
                update dimload.fact_block set columns[2] = new from unnest(?::text[], ?::text[]) as u(old, new)
                where kind = 'MOVED' and columns[1] = ? and columns[2] = old""", renamed.keySet(), renamed.values(), feed);
    }

    private void history(String from, String to) {
        BiConsumer<String, String> rename = (table, column) ->
                session.update("update dimload.%1$s set %2$s = ? where %2$s = ?".formatted(table, column), to, from);
        List.of(
                        "state",
                        "created",
                        "sighting",
                        "known_table",
                        "placeholder",
                        "former_shape",
                        "former_column",
                        "inference")
                .forEach(table -> rename.accept(table, "feed"));
        List.of("fact_link", "forwarding", "inference").forEach(table -> rename.accept(table, "dimension"));
        rename.accept("fact_link", "fact_feed");
        session.update(
                "update dimload.fact_block set columns[1] = ? where kind = 'MOVED' and columns[1] = ?", to, from);
    }

    private void replace(String table, String list, String feed, Map<String, String> renamed) {
        String ofFeed = table.equals("fact_block")
                ? "load_id in (select load_id from dimload.state where feed = ?)"
                : "feed = ?";
        session.update("""
                update dimload.%1$s set %2$s = array(
                    select coalesce(new, old) from unnest(%2$s) with ordinality as u(old, n)
                    left join unnest(?::text[], ?::text[]) as r(old, new) using (old) order by n)
                where %3$s""".formatted(table, list, ofFeed), renamed.keySet(), renamed.values(), feed);
    }
}
