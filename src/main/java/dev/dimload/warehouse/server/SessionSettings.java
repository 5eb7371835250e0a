package dev.dimload.warehouse.server;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The settings that results and durability depend on, whatever the server, the database, the role or the URL says. */
public final class SessionSettings {
    /** Those that a statement also needs where it runs on a worker of Citus. */
    public static final List<String> FOR_WORKERS = List.of(
            "array_nulls",
            "bytea_output",
            "DateStyle",
            "extra_float_digits",
            "IntervalStyle",
            "jit",
            "lc_monetary",
            "synchronous_commit",
            "TimeZone",
            "timezone_abbreviations",
            "transform_null_equals",
            "xmlbinary",
            "xmloption");
    /** How values are read and printed. An older source may lack one of these settings, which is then skipped. */
    private static final String VALUE_FORMATS = """
            select set_config(name, value, %1$s)
            from (values ('array_nulls', 'on'), ('backslash_quote', 'safe_encoding'), ('bytea_output', 'hex'),
                         ('extra_float_digits', '3'), ('gin_fuzzy_search_limit', '0'), ('IntervalStyle', 'postgres'),
                         ('quote_all_identifiers', 'off'),
                         ('standard_conforming_strings', 'on'), ('timezone_abbreviations', 'Default'),
                         ('transform_null_equals', 'off'), ('xmlbinary', 'base64'), ('xmloption', 'content')) as pinned (name, value)
            where current_setting(name, true) is not null;
            """;

    /** The locale also places the decimal point in stored money, so it is only replaced if it has two decimals, as C does. */
    private static final String MONEY =
            "select set_config('lc_monetary', 'C', %1$s) where '1'::money::numeric::text = '1.00';";

    /**
     * synchronous_commit is only changed if it is off, because every other value already waits for the local disk.
     * idle_session_timeout is off, because a session holds its feed's lock while it waits for the feed's query. The
     * search path of a role named dimload is changed, because the default would put the user's tables in the ledger's
     * schema.
     */
    private static final String WAREHOUSE =
            """
            set timezone = 'UTC';
            set datestyle = 'ISO, MDY';
            set jit = off;
            set default_transaction_isolation = 'read committed';
            set exit_on_error = off;
            set idle_session_timeout = 0;
            set tcp_keepalives_idle = %d;
            set tcp_keepalives_interval = %d;
            set tcp_keepalives_count = %d;
            select set_config('synchronous_commit', coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false);
            select set_config('search_path', 'public', false)
            where current_user = 'dimload' and current_setting('search_path') = '"$user", public'
            """.formatted(KeepAliveSockets.IDLE_SECONDS, KeepAliveSockets.INTERVAL_SECONDS, KeepAliveSockets.PROBES);

    /**
     * New tables stay plain, shards hidden, and results exact. With one connection to each worker, a transaction may go on to change a
     * dimension after it has read the facts that refer to it.
     */
    private static final String CITUS = """
            select set_config('citus.' || name, value, false)
            from (values ('propagate_set_commands', 'local'), ('multi_shard_modify_mode', 'sequential'),
                         ('enable_schema_based_sharding', 'off'), ('use_citus_managed_tables', 'off'),
                         ('local_table_join_policy', 'prefer-local'), ('task_assignment_policy', 'greedy'),
                         ('all_modifications_commutative', 'off'), ('limit_clause_row_fetch_count', '-1'),
                         ('count_distinct_error_rate', '0'), ('override_table_visibility', 'on'),
                         ('show_shards_for_app_name_prefixes', '')) as pinned (name, value)
            where current_setting('citus.' || name, true) is not null;
            """;

    /** The other method would take a third of a fact load's time, for the blocks that undo needs. */
    private static final String COMPRESSION =
            "select set_config(name, 'lz4', false) from pg_settings where name = 'default_toast_compression' and 'lz4' = any (enumvals);";

    private static final String INVALID_PARAMETER = "22023";

    private SessionSettings() {}

    static void pinWarehouse(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute((VALUE_FORMATS + MONEY).formatted(false) + CITUS + COMPRESSION + WAREHOUSE);
            try {
                // Without this, a killed client keeps its locks until its running statement ends.
                statement.execute("set client_connection_check_interval = '1s'");
            } catch (SQLException e) {
                // A server on Windows has no such check.
                if (!INVALID_PARAMETER.equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
    }

    /** Only until the transaction ends, as a pooler may then hand the session to someone else. */
    static void pinSource(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute((VALUE_FORMATS + MONEY).formatted(true));
        }
    }
}
