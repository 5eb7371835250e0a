package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.delimited.Head.Row;
import dev.dimload.value.MessageText;
import dev.dimload.value.Notation;
import java.util.List;
import java.util.regex.Pattern;

/** Notices a sample whose first row is data, where no feed says what names to expect. */
final class HeaderlessSample {
    private static final Pattern YEAR = Pattern.compile("(?:19|20)\\d\\d");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private HeaderlessSample() {}

    static void requireNames(Head head) {
        if (head.lines().isEmpty()) {
            return;
        }
        Row first = TableShape.header(head, HeaderFinder.delimiters(head));
        List<String> names = first.cells();
        List<List<String>> below = head.from(first).stream()
                .map(Row::cells)
                .filter(cells -> cells.size() >= names.size() && !cells.equals(names))
                .toList();
        boolean data = false;
        for (int i = 0; i < names.size(); i++) {
            int position = i;
            String name = names.get(i);
            List<String> values = below.stream()
                    .map(cells -> cells.get(position))
                    .filter(cell -> !cell.isBlank())
                    .toList();
            if (name.isBlank() || values.isEmpty() || Notation.couldMeanNull(name)) {
                continue;
            }
            if (!Cells.isFigure(name) && values.stream().allMatch(Cells::isFigure)) {
                return;
            }
            data |= isLike(name, values);
        }
        if (data) {
            throw new Refusal("line " + first.line().number() + " looks like data, not names: "
                    + MessageText.value(head.text(first.line())) + "; name the file's " + Cells.filledWidth(names)
                    + " columns with --header, as in --header id,name,town");
        }
    }

    /** A year above figures that are no years is a name, as in a table with a column for each year. */
    private static boolean isLike(String name, List<String> values) {
        if (YEAR.matcher(name).matches()) {
            return values.stream().allMatch(YEAR.asMatchPredicate());
        }
        String shape = DIGITS.matcher(name).replaceAll("9");
        long alike = values.stream()
                .filter(value -> DIGITS.matcher(value).replaceAll("9").equals(shape))
                .count();
        // A column may now and then hold its own name, as "Other" or "City" can.
        return DIGITS.matcher(name).find() ? alike > 0 : alike * 4 >= values.size();
    }
}
