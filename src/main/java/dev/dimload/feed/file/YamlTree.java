package dev.dimload.feed.file;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Expands the parser's nodes, which may share and contain one another, into a tree of bounded size. */
final class YamlTree {
    static final int MAX_DEPTH = 20;
    static final String QUOTE_ENV =
            "YAML takes {{ for the start of a mapping. Put the whole value in quotes, as in \"{{env:NAME}}\".";

    private static final int MAX_EXPANDED = 4 * YamlText.MAX_BYTES;
    private static final int COST_OF_A_NODE = 32;
    private static final Pattern PRECISION = Pattern.compile("\\w+ *\\( *\\d+");
    private static final Pattern SCALE = Pattern.compile("-?\\d+ *\\)");

    private final FileProblems findings;
    private long expanded;

    private YamlTree(FileProblems findings) {
        this.findings = findings;
    }

    static Yaml read(byte[] content, FileProblems findings) throws Unreadable {
        return new YamlTree(findings).expand(YamlText.parse(content), 0);
    }

    static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(1);
    }

    static Unreadable tooDeep(int line) {
        return new Unreadable(line, "this is nested more than " + MAX_DEPTH + " deep, or contains itself. Flatten it.");
    }

    private Yaml expand(Node node, int depth) throws Unreadable {
        int line = line(node.getStartMark());
        if (depth > MAX_DEPTH) {
            throw tooDeep(line);
        }
        expanded += COST_OF_A_NODE
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (expanded > MAX_EXPANDED) {
            throw new Unreadable(line, "with its aliases written out the file comes to over 4 MB. Use fewer.");
        }
        if (node instanceof ScalarNode scalar) {
            return new Yaml.Scalar(scalar.getValue(), scalar.isPlain(), line);
        }
        if (node instanceof SequenceNode sequence) {
            List<Yaml> items = new ArrayList<>();
            for (Node item : sequence.getValue()) {
                items.add(expand(item, depth + 1));
            }
            return new Yaml.Sequence(items, line);
        }
        return mapping((MappingNode) node, depth);
    }

    private Yaml.Mapping mapping(MappingNode node, int depth) throws Unreadable {
        Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
        Map<String, Integer> written = new HashMap<>();
        for (NodeTuple tuple : node.getValue()) {
            Yaml.Scalar key = key(tuple.getKeyNode(), depth);
            Yaml value = expand(tuple.getValueNode(), depth + 1);
            if (key.plain() && key.text().equals("<<")) {
                merge(value, entries, key.line());
            } else if (!completesType(key, entries)) {
                Integer first = written.putIfAbsent(key.text(), key.line());
                if (first == null) {
                    entries.put(key.text(), new Yaml.Entry(value, key.line()));
                } else {
                    String name = FileProblems.quote(key.text());
                    findings.add(key.line(), name + " is already given on line " + first + ". Keep one of the two.");
                }
            }
        }
        return new Yaml.Mapping(entries, node.getFlowStyle() == FlowStyle.FLOW, line(node.getStartMark()));
    }

    private Yaml.Scalar key(Node node, int depth) throws Unreadable {
        Yaml key = expand(node, depth + 1);
        if (key instanceof Yaml.Scalar scalar) {
            return scalar;
        }
        throw new Unreadable(
                key.line(), key instanceof Yaml.Mapping ? QUOTE_ENV : "a name cannot be a list. Put it in quotes.");
    }

    private void merge(Yaml value, Map<String, Yaml.Entry> entries, int line) {
        for (Yaml merged : value instanceof Yaml.Sequence list ? list.items() : List.of(value)) {
            if (merged instanceof Yaml.Mapping mapping) {
                mapping.entries().forEach(entries::putIfAbsent);
            } else {
                findings.add(line, "<< can only merge settings. Point it at an anchored mapping, as in <<: *name.");
            }
        }
    }

    /** Within braces YAML splits {@code numeric(12,2)} at its comma. Nothing else can be meant, so it is rejoined. */
    private static boolean completesType(Yaml.Scalar key, Map<String, Yaml.Entry> entries) {
        Yaml.Entry type = entries.get("type");
        if (type != null
                && type.value() instanceof Yaml.Scalar start
                && PRECISION.matcher(start.text()).matches()
                && SCALE.matcher(key.text()).matches()) {
            Yaml whole = new Yaml.Scalar(start.text() + "," + key.text(), true, start.line());
            entries.put("type", new Yaml.Entry(whole, type.line()));
            return true;
        }
        return false;
    }
}
