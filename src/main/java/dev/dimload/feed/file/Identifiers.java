package dev.dimload.feed.file;

import dev.dimload.feed.TableName;
import dev.dimload.value.Names;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Checks that PostgreSQL can hold the names that a feed gives to tables and columns. */
final class Identifiers {
    private static final int MAX_COLUMNS = 1600;

    private Identifiers() {}

    /** Notes a problem if the name is blank or too long. PostgreSQL would silently cut a long one. */
    static boolean check(String name, String shown, Setting at) {
        if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            at.problem("a name cannot be blank or hold a control character. Choose another.");
            return false;
        }
        if (!Names.fitsPostgres(name)) {
            at.problem(shown + " is longer than the 63 bytes that PostgreSQL allows a name. Choose a shorter one.");
            return false;
        }
        return true;
    }

    static Optional<String> name(Setting setting) {
        return setting.text().filter(name -> check(name, setting.shown(), setting));
    }

    static Optional<TableName> table(Setting setting) {
        return setting.as(TableName::parse, "a table name. Write NAME or SCHEMA.NAME, with or without double quotes.")
                .filter(table -> check(table.name(), setting.shown(), setting))
                .filter(table -> table.schema() == null || usableSchema(table.schema(), setting));
    }

    /** The name in lower case and with its schema, so that two spellings of one table are equal. */
    static TableName identity(TableName table) {
        return new TableName(lower(table.schema() == null ? "public" : table.schema()), lower(table.name()));
    }

    static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static boolean usableSchema(String schema, Setting setting) {
        if (lower(schema).equals("dimload")) {
            setting.problem("the schema dimload holds dimload's own tables. Choose another.");
            return false;
        }
        return check(schema, setting.shown(), setting);
    }

    /** Every column that a feed puts in its table, so that no two get one name. */
    static final class ColumnNames {
        private final Map<String, String> owners = new HashMap<>();

        /** Reserves a column name for the setting {@code at}, and notes a problem if it is taken. */
        void claim(String name, String shown, Setting at) {
            claim(name, shown, at, at.path() + " on line " + at.line() + ". Rename one of the two");
        }

        /** {@code owner} ends the sentence "... is also the name of", and says how to settle it. */
        void claim(String name, String shown, Setting at, String owner) {
            if (!check(name, shown, at)) {
                return;
            }
            String earlier = owners.putIfAbsent(lower(name), owner);
            if (Names.POSTGRES_COLUMNS.contains(name)) {
                at.problem(shown + " is a column that PostgreSQL gives every table. Choose another name.");
            } else if (earlier != null) {
                at.problem(shown + " is, case aside, also the name of " + earlier + ".");
            } else if (owners.size() == MAX_COLUMNS + 1) {
                at.problem("a PostgreSQL table has at most " + MAX_COLUMNS + " columns. Leave some out.");
            }
        }
    }
}
