package dev.dimload.cli.init;

import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.value.Names;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns that {@code --key} names. */
final class KeyOption {
    private KeyOption() {}

    /** Gives their {@code names}. {@code headers} are the same columns as the source spells them. */
    static List<String> resolve(List<String> key, List<String> headers, List<String> names) {
        if (key.isEmpty()) {
            throw new WrongSetup("say with --key which of the columns identify a member: " + MessageText.list(headers));
        }
        return key.stream()
                .map(part -> names.get(position(part.strip(), headers, names)))
                .distinct()
                .toList();
    }

    private static int position(String part, List<String> headers, List<String> names) {
        return Stream.<IntPredicate>of(
                        i -> headers.get(i).equals(part),
                        i -> names.get(i).equals(part),
                        i -> Names.fold(headers.get(i)).equals(Names.fold(part)))
                .flatMap(matches ->
                        IntStream.range(0, headers.size()).filter(matches).boxed())
                .findFirst()
                .orElseThrow(() -> new WrongSetup("--key " + MessageText.value(part) + " is not a column; "
                        + Names.nearest(part, headers)
                                .map(near -> "did you mean " + MessageText.value(near) + "?")
                                .orElse("there are " + MessageText.list(headers))));
    }
}
