package dev.dimload.cli.init;

import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.value.ColumnType.Kind;
import dev.dimload.value.Names;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Set;

/** What SSIS, dbt and hand-made warehouses call their bookkeeping columns. */
final class UsualNames {
    private static final String PREFIX = "(dbt|row|rec|record|scd|dw|dwh|etl|sys|version)?";
    private static final String TIME_SUFFIX = "(date|dt|time|datetime|dttm|ts|timestamp|at|on)?(utc)?";
    private static final String VALID = "(valid|validity|effective|eff)";
    private static final String FLAG_SUFFIX = "(row|record|version|member)?(flag|flg|ind|indicator|yn)?";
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

    /** A name such as is_active may be the current flag or an ordinary attribute, so the rows have to decide. */
    static boolean mayBeCurrentFlag(TableColumn column) {
        return Names.fold(column.name()).matches(PREFIX + "(is)?(active|valid|status|state)" + FLAG_SUFFIX)
                && hasType(Role.CURRENT, column);
    }

    private static List<String> patterns(Role role) {
        return switch (role) {
            case SURROGATE -> List.of("sk|.*(surrogate|surrogatekey|surrogateid|skey)");
            case VALID_FROM -> validityPatterns("(from|start|begin)", "effective");
            case VALID_TO -> validityPatterns("(to|end|until|thru|through)", "(expiry|expiration|expired|expire)");
            case CURRENT -> List.of(PREFIX + "(is|flag)?(current|curr|latest)" + FLAG_SUFFIX);
            case INFERRED -> List.of(PREFIX + "(is)?(inferred|placeholder|latearriving)" + FLAG_SUFFIX);
            case CREATED_AT -> List.of(PREFIX + "(date)?" + CREATED + TIME_SUFFIX);
            case CREATED_BY -> List.of(PREFIX + CREATED + "(by|user|byuser)");
            case UPDATED_AT -> List.of(PREFIX + "(date)?" + UPDATED + TIME_SUFFIX);
            case UPDATED_BY -> List.of(PREFIX + UPDATED + "(by|user|byuser)");
            case DELETED -> List.of("dbtisdeleted");
            case VERSION_TIME -> List.of("dbtupdatedat");
        };
    }

    /** A plain start_date comes last, because beside a valid_from it is an ordinary attribute. */
    private static List<String> validityPatterns(String side, String word) {
        return List.of(
                PREFIX + VALID + side + TIME_SUFFIX,
                "(row|rec|record|scd|dw|dwh|etl|sys|version)(" + side + "|" + word + ")" + TIME_SUFFIX,
                "(date)?" + side + TIME_SUFFIX,
                word + TIME_SUFFIX);
    }

    private static boolean hasType(Role role, TableColumn column) {
        Kind kind = column.type().kind();
        return switch (role) {
            case SURROGATE -> column.type().isExactNumber();
            case VALID_FROM, VALID_TO, CREATED_AT, UPDATED_AT, VERSION_TIME ->
                column.type().isPointInTime();
            case CURRENT, INFERRED, DELETED -> FLAG_KINDS.contains(kind);
            case CREATED_BY, UPDATED_BY -> kind == Kind.TEXT;
        };
    }
}
