package dev.dimload.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** The yardstick: COPY and set-based SQL, with no check of any value, no ledger and no undo. */
record ByHand(Rig rig) {
    private static final String COLUMNS = "id, holder, mail, town, plan, area, credit, opened";
    private static final String TYPED =
            "id bigint, holder text, mail text, town text, plan text, area text, credit numeric(12,2), opened date";

    void createTables() throws SQLException {
        rig.sql("""
                drop table if exists hand, hand_payment;
                create table hand (sk bigint generated always as identity primary key, %s,
                                   valid_from timestamptz not null, valid_to timestamptz, is_current boolean not null);
                create unique index on hand (id, valid_from);
                create table hand_payment (ref bigint primary key, paid date, amount numeric(12,2), account_sk bigint)""".formatted(TYPED));
    }

    void accounts(Path file) throws SQLException, IOException {
        stage(TYPED, "id", file);
        rig.sql("""
                create temp table delta on commit drop as
                select s.*, h.sk, (s.town, s.plan, s.credit) is distinct from (h.town, h.plan, h.credit) as moved,
                       (s.holder, s.mail, s.area, s.opened) is distinct from (h.holder, h.mail, h.area, h.opened) as mended
                from staged s left join hand h on h.is_current and h.id = s.id
                where (s.holder, s.mail, s.town, s.plan, s.area, s.credit, s.opened)
                      is distinct from (h.holder, h.mail, h.town, h.plan, h.area, h.credit, h.opened);
                analyze delta (id, sk, moved, mended);
                update hand h set (holder, mail, area, opened) = (d.holder, d.mail, d.area, d.opened)
                from delta d where d.sk is not null and d.mended and h.id = d.id;
                update hand h set is_current = false, valid_to = now() from delta d where d.moved and h.sk = d.sk;
                insert into hand (%1$s, valid_from, is_current) select %1$s, now(), true from delta where moved order by id;
                commit""".formatted(COLUMNS));
    }

    void payments(Path file) throws SQLException, IOException {
        stage("ref bigint, account bigint, paid date, amount numeric(12,2)", "account", file);
        rig.sql("""
                insert into hand_payment select s.ref, s.paid, s.amount, h.sk
                from staged s join hand h on h.id = s.account and h.is_current;
                commit""");
    }

    /** Fails unless dimload's table holds what the hand-written SQL made. */
    void compareWith(String table) throws SQLException {
        String sum = "select sum(hashtextextended(row(" + COLUMNS + ", is_current)::text, 0)) from ";
        if (!rig.value(sum + "hand").equals(rig.value(sum + table))) {
            throw new IllegalStateException(table + " differs from the table that was loaded by hand");
        }
    }

    private void stage(String columns, String key, Path file) throws SQLException, IOException {
        rig.sql("begin; set local work_mem = '256MB'; create temp table staged (" + columns + ") on commit drop");
        try (InputStream rows = Files.newInputStream(file)) {
            rig.connection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy staged from stdin (format csv, header)", rows);
        }
        rig.sql("analyze staged (" + key + ")");
    }
}
