package dev.dimload.feed.file;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses a file's bytes. The parser's own messages quote the file, passwords and all, so none is passed on. */
final class YamlText {
    static final int MAX_BYTES = 1 << 20;

    private static final Pattern TAB_IN_INDENT = Pattern.compile("^ *\t\\s*[^\\s#]");
    private static final Pattern UNQUOTED_ENV = Pattern.compile("^[^\"'#]*\\{\\{env:");
    private static final Pattern UNQUOTED_SIGN = Pattern.compile("(:\\s|[\\[,]|^\\s*-\\s)\\s*[*%@`,|>]");

    private final String text;

    private YamlText(String text) {
        this.text = text;
    }

    static Node parse(byte[] content) throws Unreadable {
        if (content.length > MAX_BYTES) {
            throw new Unreadable(0, "a feed file may have at most 1 MB. If this is a data file, move it to the inbox.");
        }
        boolean wide = content.length > 1 && (content[0] == (byte) 0xFF || content[0] == (byte) 0xFE);
        String text = new String(content, wide ? UTF_16 : UTF_8).replaceFirst("^\uFEFF", "");
        return new YamlText(text.replace("\r\n", "\n").replace('\r', '\n')).compose();
    }

    private Node compose() throws Unreadable {
        int undecoded = text.indexOf('\uFFFD');
        if (undecoded >= 0) {
            throw new Unreadable(lineAt(undecoded), "this is not UTF-8 text. Save the file as UTF-8.");
        }
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setAllowNonScalarKeys(true)
                .setMaxAliasesForCollections(Integer.MAX_VALUE) // YamlTree limits what they expand to.
                .setBufferSize(text.length() + 1)
                .build();
        try {
            checkDepth(settings);
            return new Compose(settings)
                    .composeString(text)
                    .orElseThrow(() -> new Unreadable(1, "the file has no settings. Describe a feed, or remove it."));
        } catch (MarkedYamlEngineException e) {
            throw explain(e);
        } catch (ReaderException e) {
            throw new Unreadable(
                    lineAt(text.indexOf(e.getCodePoint())),
                    "YAML does not allow the character U+%04X. Remove it.".formatted(e.getCodePoint()));
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new Unreadable(1, "this is not valid YAML. Check its directives and the escapes in double quotes.");
        }
    }

    /** The composer recurses, and would run out of stack. */
    private void checkDepth(LoadSettings settings) throws Unreadable {
        int depth = 0;
        for (Event event : new Parse(settings).parseString(text)) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > YamlTree.MAX_DEPTH) {
                throw YamlTree.tooDeep(YamlTree.line(event.getStartMark()));
            }
        }
    }

    private Unreadable explain(MarkedYamlEngineException e) {
        List<String> lines = text.lines().toList();
        int line = Math.max(1, Math.min(YamlTree.line(e.getProblemMark()), lines.size()));
        int opened = e.getContextMark().isPresent() ? YamlTree.line(e.getContextMark()) : line;
        String here = lines.get(line - 1);
        String cause = e.getContext() + " " + e.getProblem();
        if (TAB_IN_INDENT.matcher(here).find()) {
            return new Unreadable(line, "this line is indented with a tab, which YAML does not allow. Use spaces.");
        } else if (cause.contains("TAB")) {
            return new Unreadable(line, "YAML does not allow a tab here. Use a space.");
        } else if (UNQUOTED_ENV.matcher(here).find()) {
            return new Unreadable(line, YamlTree.QUOTE_ENV);
        } else if (cause.contains("single document")) {
            return new Unreadable(line, "a second YAML document starts here. Give each feed a file of its own.");
        } else if (cause.contains("alias")) {
            return new Unreadable(
                    line,
                    "a value that starts with * refers to an anchor, and there is no such anchor."
                            + " Put a pattern in quotes, as in \"*.csv\".");
        } else if (cause.contains("escape")) {
            return new Unreadable(line, "a backslash in double quotes starts an escape. Use single quotes.");
        } else if (cause.contains("quoted scalar")) {
            return new Unreadable(opened, "a quote opens here and is never closed. Close it.");
        } else if (UNQUOTED_SIGN.matcher(here).find()) {
            return new Unreadable(line, "a value starts with a sign that means something in YAML. Put it in quotes.");
        } else if (cause.contains("flow")) {
            return new Unreadable(
                    Math.min(opened, line),
                    "a bracket or brace opens here and is not closed properly. Close it, put commas between its"
                            + " entries, and put quotes around a value with punctuation.");
        }
        return new Unreadable(
                cause.contains("simple key") ? opened : line,
                "this is not valid YAML. Write 'name: value' with a space after the colon, indent the lines of one"
                        + " section alike, and put quotes around a value that holds a colon.");
    }

    private int lineAt(int index) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(index, 0))
                        .filter(c -> c == '\n')
                        .count();
    }
}
