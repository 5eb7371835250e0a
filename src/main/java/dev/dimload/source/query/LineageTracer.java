package dev.dimload.source.query;

import static java.util.Objects.requireNonNull;

import dev.dimload.source.query.Lineage.Making;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Follows one column of a parsed select back to {@code incoming}. It knows only the few nodes that lead elsewhere. Any
 * other is made of all that it holds, so a newer server's nodes need no code here.
 */
final class LineageTracer {
    private static final int WHOLE_ROW = 0;

    private static final Set<String> RESPELLING_NODES =
            Set.of("CONST", "COERCEVIAIO", "RELABELTYPE", "COALESCEEXPR", "NULLIFEXPR");
    private static final Set<String> RESPELLING_FUNCTIONS = Set.of(
            "btrim", "ltrim", "rtrim", "lpad", "upper", "lower", "int2", "int4", "int8", "numeric", "varchar", "bpchar",
            "text");
    private static final Set<String> ROW_TO_JSON = Set.of("to_jsonb", "to_json", "row_to_json");

    private final Oids oids;
    private final Set<Integer> values = new LinkedHashSet<>();
    private final Set<Integer> conditions = new LinkedHashSet<>();
    private Making making = Making.PASSED_ON;

    /** Whether each column that was followed has led to the file. It also ends the circle of a recursive query. */
    private final IdentityHashMap<NodeTree, Map<Visit, Boolean>> followed = new IdentityHashMap<>();

    /** What the tree's numbers stand for: the table {@code incoming}, and the names of functions. */
    record Oids(String incoming, Map<String, String> functions) {}

    private record Visit(int column, boolean inCondition) {}

    /** A query, within those that it can refer to. */
    private record Scope(NodeTree query, @Nullable Scope outer) {
        Scope up(int levels) {
            return levels == 0 ? this : requireNonNull(outer).up(levels - 1);
        }

        List<NodeTree> tables() {
            return query.get("rtable").items();
        }
    }

    private LineageTracer(Oids oids) {
        this.oids = oids;
    }

    static Lineage trace(NodeTree select, int position, Oids oids) {
        LineageTracer tracer = new LineageTracer(oids);
        tracer.result(new Scope(select, null), new Visit(position + 1, false));
        return new Lineage(List.copyOf(tracer.values), List.copyOf(tracer.conditions), tracer.making);
    }

    /** Like each of the following, it tells whether it has reached the file. */
    private boolean result(Scope scope, Visit visit) {
        if (scope.query().has("setOperations")) {
            return followAll(
                    scope.tables().stream().filter(branch -> branch.has("subquery")),
                    branch -> result(new Scope(branch.get("subquery"), scope), visit));
        }
        return followAll(
                scope.query().get("targetList").items().stream()
                        .filter(target -> visit.column() == WHOLE_ROW || target.number("resno") == visit.column()),
                target -> expression(target.get("expr"), scope, visit.inCondition()));
    }

    private boolean expression(NodeTree node, Scope scope, boolean inCondition) {
        if (node.is("VAR")) {
            return variable(node, node.number("varattno"), scope, inCondition);
        }
        if (isFieldOfRow(node)) {
            return fieldOfRow(node.get("args").items(), scope, inCondition);
        }
        boolean respells =
                node.is("") || RESPELLING_NODES.contains(node.word()) || RESPELLING_FUNCTIONS.contains(function(node));
        note(respells ? Making.RESPELLED : Making.COMPUTED);
        if (node.is("QUERY")) {
            // A subquery's value depends on its conditions as much as on what it selects.
            Scope inner = new Scope(node, scope);
            boolean selected = result(inner, new Visit(WHOLE_ROW, inCondition));
            return expression(node.get("jointree"), inner, inCondition) || selected;
        }
        NodeTree condition = node.get(node.is("CASEWHEN") ? "expr" : node.is("CASEEXPR") ? "arg" : "aggfilter");
        return followAll(
                node.children().stream(), child -> expression(child, scope, inCondition || child.equals(condition)));
    }

    /** As in {@code to_jsonb(incoming) ->> 'email'}, which is how a select reads a column that a file may lack. */
    private boolean isFieldOfRow(NodeTree node) {
        List<NodeTree> operands = node.get("args").items();
        return function(node).matches("jsonb?_object_field(_text)?")
                && ROW_TO_JSON.contains(function(operands.get(0)))
                && operands.get(0).get("args").items().get(0).get("varattno").is("0")
                && operands.get(1).is("CONST");
    }

    private boolean fieldOfRow(List<NodeTree> operands, Scope scope, boolean inCondition) {
        NodeTree row = operands.get(0).get("args").items().get(0);
        NodeTree table = scope.up(row.number("varlevelsup")).tables().get(row.number("varno") - 1);
        int position = columnNames(table).indexOf('"' + operands.get(1).text() + '"');
        note(Making.RESPELLED);
        return position >= 0 && variable(row, position + 1, scope, inCondition);
    }

    private String function(NodeTree node) {
        return oids.functions()
                .getOrDefault(
                        node.get(node.has("funcid") ? "funcid" : "opfuncid").word(), "");
    }

    /** Each in quotes. */
    private static List<String> columnNames(NodeTree table) {
        return table.get("eref").get("colnames").items().stream()
                .map(name -> name.word().replace("\\", ""))
                .toList();
    }

    private boolean variable(NodeTree variable, int column, Scope scope, boolean inCondition) {
        return column(
                scope.up(variable.number("varlevelsup")), variable.number("varno"), new Visit(column, inCondition));
    }

    private boolean column(Scope scope, int tableNumber, Visit visit) {
        NodeTree table = scope.tables().get(tableNumber - 1);
        Map<Visit, Boolean> visits = followed.computeIfAbsent(table, any -> new HashMap<>());
        if (visits.putIfAbsent(visit, false) == null) {
            visits.put(visit, columnOf(table, scope, visit) || lookup(scope, tableNumber, visit.inCondition()));
        }
        return visits.getOrDefault(visit, false);
    }

    private boolean columnOf(NodeTree table, Scope scope, Visit visit) {
        if (table.get("relid").is(oids.incoming())) {
            IntStream.range(0, columnNames(table).size())
                    .filter(position -> visit.column() == WHOLE_ROW || visit.column() == position + 1)
                    .forEach((visit.inCondition() ? conditions : values)::add);
            return true;
        }
        if (table.has("subquery")) {
            return result(new Scope(table.get("subquery"), scope), visit);
        }
        if (table.has("ctename")) {
            Scope owner = scope.up(table.number("ctelevelsup"));
            return followAll(
                    owner.query().get("cteList").items().stream()
                            .filter(with -> with.get("ctename").equals(table.get("ctename"))),
                    with -> result(new Scope(with.get("ctequery"), owner), visit));
        }
        // A join, and since PostgreSQL 18 a group by, lists an expression for each of its columns.
        List<NodeTree> columns = table.get(table.has("groupexprs") ? "groupexprs" : "joinaliasvars")
                .items();
        boolean isListed = visit.column() > 0 && visit.column() <= columns.size();
        return expression(isListed ? columns.get(visit.column() - 1) : table, scope, visit.inCondition());
    }

    /** A value of another table comes from the columns that the table is joined by. */
    private boolean lookup(Scope scope, int tableNumber, boolean inCondition) {

        Predicate<NodeTree> isOwn =
                column -> column.number("varlevelsup") == 0 && column.number("varno") == tableNumber;
        NodeTree from = scope.query().get("jointree");
        boolean isJoinedByFile = followAll(
                Stream.concat(from.all("FROMEXPR"), from.all("JOINEXPR"))
                        .flatMap(join -> conjuncts(join.get("quals")))
                        .filter(condition -> condition.all("VAR").anyMatch(isOwn))
                        .flatMap(condition -> condition.all("VAR").filter(isOwn.negate())),
                other -> expression(other, scope, inCondition));
        if (isJoinedByFile) {
            note(Making.LOOKED_UP);
        }
        return isJoinedByFile;
    }

    private static Stream<NodeTree> conjuncts(NodeTree condition) {
        return condition.get("boolop").is("and")
                ? condition.get("args").items().stream().flatMap(LineageTracer::conjuncts)
                : Stream.of(condition);
    }

    private void note(Making step) {
        making = ObjectUtils.max(making, step);
    }

    /** Unlike {@code anyMatch}, it does not stop at the first. */
    private static boolean followAll(Stream<NodeTree> nodes, Predicate<NodeTree> follow) {
        return nodes.map(follow::test).reduce(false, Boolean::logicalOr);
    }
}
