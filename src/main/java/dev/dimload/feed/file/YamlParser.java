package dev.dimload.feed.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dimload.feed.file.Yaml.InvalidYaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses a feed file into {@link Yaml}. The library's messages could quote a password, so none is passed on. */
final class YamlParser {
    static final int MAX_BYTES = 1 << 20;

    private static final Pattern TAB_IN_INDENT = Pattern.compile("^ *\t\\s*[^\\s#]");
    private static final Pattern UNQUOTED_ENV = Pattern.compile("^[^\"'#]*\\{\\{env:");
    private static final Pattern UNQUOTED_SIGN = Pattern.compile("(:\\s|[\\[,]|^\\s*-\\s)\\s*[*%@`,|>]");

    private static final int MAX_DEPTH = 20;
    private static final String QUOTE_ENV =
            "YAML takes {{ for the start of a mapping. Put the whole value in quotes, as in \"{{env:NAME}}\".";

    private static final int MAX_EXPANDED = 4 * MAX_BYTES;
    private static final int COST_OF_A_NODE = 32;
    private static final Pattern PRECISION = Pattern.compile("\\w+ *\\( *\\d+");
    private static final Pattern SCALE = Pattern.compile("-?\\d+ *\\)");

    private final String text;
    private final FileProblems problems;
    private long expanded;

    private YamlParser(String text, FileProblems problems) {
        this.text = text;
        this.problems = problems;
    }

    static Yaml read(byte[] content, FileProblems problems) throws InvalidYaml {
        if (content.length > MAX_BYTES) {
            throw new InvalidYaml(
                    0, "a feed file may have at most 1 MB. If this is a data file, move it to the inbox.");
        }
        boolean wide = content.length > 1 && (content[0] == (byte) 0xFF || content[0] == (byte) 0xFE);
        String text = new String(content, wide ? UTF_16 : UTF_8).replaceFirst("^\uFEFF", "");
        YamlParser parser = new YamlParser(text.replace("\r\n", "\n").replace('\r', '\n'), problems);
        return parser.expand(parser.compose(), 0);
    }

    private Node compose() throws InvalidYaml {
        int undecoded = text.indexOf('\uFFFD');
        if (undecoded >= 0) {
            throw new InvalidYaml(lineAt(undecoded), "this is not UTF-8 text. Save the file as UTF-8.");
        }
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setAllowNonScalarKeys(true)
                .setMaxAliasesForCollections(Integer.MAX_VALUE) // expand() limits what they expand to.
                .setBufferSize(text.length() + 1)
                .build();
        try {
            checkDepth(settings);
            return new Compose(settings)
                    .composeString(text)
                    .orElseThrow(() -> new InvalidYaml(1, "the file has no settings. Describe a feed, or remove it."));
        } catch (MarkedYamlEngineException e) {
            throw explain(e);
        } catch (ReaderException e) {
            throw new InvalidYaml(
                    lineAt(text.indexOf(e.getCodePoint())),
                    "YAML does not allow the character U+%04X. Remove it.".formatted(e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new InvalidYaml(1, "this is not valid YAML. Check its directives and the escapes in double quotes.");
        }
    }

    /** Checks the depth first, because the composer recurses and would run out of stack. */
    private void checkDepth(LoadSettings settings) throws InvalidYaml {
        int depth = 0;
        for (Event event : new Parse(settings).parseString(text)) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw tooDeep(line(event.getStartMark()));
            }
        }
    }

    private InvalidYaml explain(MarkedYamlEngineException e) {
        List<String> lines = text.lines().toList();
        int line = Math.max(1, Math.min(line(e.getProblemMark()), lines.size()));
        int opened = e.getContextMark().isPresent() ? line(e.getContextMark()) : line;
        String here = lines.get(line - 1);
        String cause = e.getContext() + " " + e.getProblem();
        if (TAB_IN_INDENT.matcher(here).find()) {
            return new InvalidYaml(line, "this line is indented with a tab, which YAML does not allow. Use spaces.");
        } else if (cause.contains("TAB")) {
            return new InvalidYaml(line, "YAML does not allow a tab here. Use a space.");
        } else if (UNQUOTED_ENV.matcher(here).find()) {
            return new InvalidYaml(line, QUOTE_ENV);
        } else if (cause.contains("single document")) {
            return new InvalidYaml(line, "a second YAML document starts here. Give each feed a file of its own.");
        } else if (cause.contains("alias")) {
            return new InvalidYaml(
                    line,
                    "a value that starts with * refers to an anchor, and there is no such anchor."
                            + " Put a pattern in quotes, as in \"*.csv\".");
        } else if (cause.contains("escape")) {
            return new InvalidYaml(line, "a backslash in double quotes starts an escape. Use single quotes.");
        } else if (cause.contains("quoted scalar")) {
            return new InvalidYaml(opened, "a quote opens here and is never closed. Close it.");
        } else if (UNQUOTED_SIGN.matcher(here).find()) {
            return new InvalidYaml(line, "a value starts with a sign that means something in YAML. Put it in quotes.");
        } else if (cause.contains("flow")) {
            return new InvalidYaml(
                    Math.min(opened, line),
                    "a bracket or brace opens here and is not closed properly. Close it, put commas between its"
                            + " entries, and put quotes around a value with punctuation.");
        }
        return new InvalidYaml(
                cause.contains("simple key") ? opened : line,
                "this is not valid YAML. Write 'name: value' with a space after the colon, indent the lines of one"
                        + " section alike, and put quotes around a value that holds a colon.");
    }

    private int lineAt(int index) {
        return 1 + StringUtils.countMatches(text.substring(0, Math.max(index, 0)), '\n');
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(1);
    }

    private static InvalidYaml tooDeep(int line) {
        return new InvalidYaml(
                line, "this is nested more than " + MAX_DEPTH + " deep, or contains itself. Flatten it.");
    }

    /** Aliases let nodes share and contain one another, so the size and the depth of the result are limited. */
    private Yaml expand(Node node, int depth) throws InvalidYaml {
        int line = line(node.getStartMark());
        if (depth > MAX_DEPTH) {
            throw tooDeep(line);
        }
        expanded += COST_OF_A_NODE
                + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (expanded > MAX_EXPANDED) {
            throw new InvalidYaml(line, "with its aliases written out the file comes to over 4 MB. Use fewer.");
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

    private Yaml.Mapping mapping(MappingNode node, int depth) throws InvalidYaml {
        Map<String, Yaml.KeyedValue> entries = new LinkedHashMap<>();
        Map<String, Integer> written = new HashMap<>();
        for (NodeTuple tuple : node.getValue()) {
            Yaml.Scalar key = key(tuple.getKeyNode(), depth);
            Yaml value = expand(tuple.getValueNode(), depth + 1);
            if (key.plain() && key.text().equals("<<")) {
                merge(value, entries, key.line());
            } else if (!completesType(key, entries)) {
                Integer first = written.putIfAbsent(key.text(), key.line());
                if (first == null) {
                    entries.put(key.text(), new Yaml.KeyedValue(value, key.line()));
                } else {
                    String name = FileProblems.quote(key.text());
                    problems.add(key.line(), name + " is already given on line " + first + ". Keep one of the two.");
                }
            }
        }
        return new Yaml.Mapping(entries, node.getFlowStyle() == FlowStyle.FLOW, line(node.getStartMark()));
    }

    private Yaml.Scalar key(Node node, int depth) throws InvalidYaml {
        Yaml key = expand(node, depth + 1);
        if (key instanceof Yaml.Scalar scalar) {
            return scalar;
        }
        throw new InvalidYaml(
                key.line(), key instanceof Yaml.Mapping ? QUOTE_ENV : "a name cannot be a list. Put it in quotes.");
    }

    private void merge(Yaml value, Map<String, Yaml.KeyedValue> entries, int line) {
        for (Yaml merged : value instanceof Yaml.Sequence list ? list.items() : List.of(value)) {
            if (merged instanceof Yaml.Mapping mapping) {
                mapping.entries().forEach(entries::putIfAbsent);
            } else {
                problems.add(line, "<< can only merge settings. Point it at an anchored mapping, as in <<: *name.");
            }
        }
    }

    /** Within braces YAML splits {@code numeric(12,2)} at its comma. Nothing else can be meant, so it is rejoined. */
    private static boolean completesType(Yaml.Scalar key, Map<String, Yaml.KeyedValue> entries) {
        Yaml.KeyedValue type = entries.get("type");
        if (type != null
                && type.value() instanceof Yaml.Scalar start
                && PRECISION.matcher(start.text()).matches()
                && SCALE.matcher(key.text()).matches()) {
            Yaml whole = new Yaml.Scalar(start.text() + "," + key.text(), true, start.line());
            entries.put("type", new Yaml.KeyedValue(whole, type.line()));
            return true;
        }
        return false;
    }
}
