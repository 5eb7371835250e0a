package dev.dimload.source.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A node of a parsed query, in the text in which PostgreSQL stores a view: {@code {VAR :varno 1 :varattno 2}}.
 *
 * @param word a node's type, or an atom's text; empty for a list
 * @param items those of a list, or the bytes of a constant in their brackets
 */
record NodeTree(String word, Map<String, NodeTree> fields, List<NodeTree> items) {
    private static final NodeTree NOTHING = new NodeTree("<>", Map.of(), List.of());
    private static final Pattern TOKEN = Pattern.compile("(?s)[(){}]|(?:\\\\.|[^ \n\t(){}\\\\])++");

    static NodeTree parse(String text) {
        return read(TOKEN.matcher(text).results().map(MatchResult::group).collect(toCollection(ArrayDeque::new)));
    }

    private static NodeTree read(Deque<String> tokens) {
        String token = tokens.pop();
        return switch (token) {
            case "(" -> readList(tokens);
            case "{" -> readNode(tokens);
            default -> new NodeTree(token, Map.of(), List.of());
        };
    }

    private static NodeTree readList(Deque<String> tokens) {
        List<NodeTree> items = new ArrayList<>();
        while (!tokens.element().equals(")")) {
            items.add(read(tokens));
        }
        tokens.pop();
        return new NodeTree("", Map.of(), items);
    }

    private static NodeTree readNode(Deque<String> tokens) {
        String type = tokens.pop();
        Map<String, NodeTree> fields = new LinkedHashMap<>();
        List<NodeTree> bytes = new ArrayList<>();
        for (String token = tokens.pop(); !token.equals("}"); token = tokens.pop()) {
            if (token.startsWith(":")) {
                fields.put(token.substring(1), read(tokens));
            } else {
                bytes.add(new NodeTree(token, Map.of(), List.of()));
            }
        }
        return new NodeTree(type, fields, bytes);
    }

    boolean is(String text) {
        return word.equals(text);
    }

    boolean has(String field) {
        return !get(field).equals(NOTHING);
    }

    NodeTree get(String field) {
        return fields.getOrDefault(field, NOTHING);
    }

    int number(String field) {
        return Integer.parseInt(get(field).word());
    }

    /** The value of a constant of the type {@code text}, which follows a bracket and the four bytes of its length. */
    String text() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        items.stream()
                .skip(1 + Integer.BYTES)
                .takeWhile(item -> !item.is("]"))
                .forEach(item -> text.write(Integer.parseInt(item.word())));
        return text.toString(UTF_8);
    }

    /** Its lists and nodes, but not its atoms. */
    List<NodeTree> children() {
        return Stream.concat(fields.values().stream(), items.stream())
                .filter(child -> !child.fields.isEmpty() || !child.items.isEmpty())
                .toList();
    }

    /** Those of this type at any depth, itself included, but none within another query. */
    Stream<NodeTree> all(String type) {
        Stream<NodeTree> below =
                children().stream().filter(child -> !child.is("QUERY")).flatMap(child -> child.all(type));
        return is(type) ? Stream.concat(Stream.of(this), below) : below;
    }
}
