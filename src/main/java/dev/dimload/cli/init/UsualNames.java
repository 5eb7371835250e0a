package dev.dimload.cli.init;

import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.value.ColumnType.Kind;
import dev.dimload.value.Names;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.util.List;
import java.util.Set;

/** What SSIS, dbt and hand-made warehouses call their bookkeeping columns. */
final class UsualNames {
    private static final String OWNER = "(dbt|row|rec|record|scd|dw|dwh|etl|sys|version)?";
    private static final String WHEN = "(date|dt|time|datetime|dttm|ts|timestamp|at|on)?(utc)?";
    private static final String VALID = "(valid|validity|effective|eff)";
    private static final String FLAG = "(row|record|version|member)?(flag|flg|ind|indicator|yn)?";
    private static final String CREATED = "(created|create|creation|inserted|insert|loaded|load)";
    private static final String UPDATED = "(last)?(updated|update|modified|changed)";
    private static final Set<Kind> FLAG_KINDS = Set.of(Kind.BOOLEAN, Kind.BIT, Kind.INTEGER, Kind.NUMERIC, Kind.TEXT);

    private UsualNames() {}

    /** The columns whose name and type suit a role, the likeliest first. */
    static List<TableColumn> candidates(Role role, List<TableColumn> columns) {
        return patterns(role).stream()
                .flatMap(pattern -> columns.stream()
                        .filter(column -> Names.fold(column.name()).matches(pattern) && hasType(role, column)))
                .distinct()
                .toList();
    }

    /** Names that may be a current flag, but as well say something about the member. */
    static boolean mayBeCurrentFlag(TableColumn column) {
        return Names.fold(column.name()).matches(OWNER + "(is)?(active|valid|status|state)" + FLAG)
                && hasType(Role.CURRENT, column);
    }

    private static List<String> patterns(Role role) {
        return switch (role) {
            case SURROGATE -> List.of("sk|.*(surrogate|surrogatekey|surrogateid|skey)");
            case VALID_FROM -> bound("(from|start|begin)", "effective");
            case VALID_TO -> bound("(to|end|until|thru|through)", "(expiry|expiration|expired|expire)");
            case CURRENT -> List.of(OWNER + "(is|flag)?(current|curr|latest)" + FLAG);
            case INFERRED -> List.of(OWNER + "(is)?(inferred|placeholder|latearriving)" + FLAG);
            case CREATED_AT -> List.of(OWNER + "(date)?" + CREATED + WHEN);
            case CREATED_BY -> List.of(OWNER + CREATED + "(by|user|byuser)");
            case UPDATED_AT -> List.of(OWNER + "(date)?" + UPDATED + WHEN);
            case UPDATED_BY -> List.of(OWNER + UPDATED + "(by|user|byuser)");
            case DELETED -> List.of("dbtisdeleted");
            case VERSION_TIME -> List.of("dbtupdatedat");
        };
    }

    // A plain start_date comes last, since beside a valid_from it is the member's own.
    private static List<String> bound(String side, String word) {
        return List.of(
                OWNER + VALID + side + WHEN,
                "(row|rec|record|scd|dw|dwh|etl|sys|version)(" + side + "|" + word + ")" + WHEN,
                "(date)?" + side + WHEN,
                word + WHEN);
    }

    private static boolean hasType(Role role, TableColumn column) {
        Kind kind = column.type().kind();
        return switch (role) {
            case SURROGATE -> kind == Kind.INTEGER || kind == Kind.NUMERIC;
            case VALID_FROM, VALID_TO, CREATED_AT, UPDATED_AT, VERSION_TIME -> TimeColumn.fits(column);
            case CURRENT, INFERRED, DELETED -> FLAG_KINDS.contains(kind);
            case CREATED_BY, UPDATED_BY -> kind == Kind.TEXT;
        };
    }
}
