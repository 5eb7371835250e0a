package dev.dimload.inbox;

import static java.util.stream.Collectors.toMap;

import dev.dimload.feed.RowFeed;
import dev.dimload.problem.Refusal;
import dev.dimload.value.FileDates;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The order in which waiting files load. */
public final class LoadOrder {
    private static final Comparator<String> NATURAL = new NaturalOrder();

    private record DatedFile(Path file, String name, Optional<FileDates.Dated> date) {
        /** With its date spelled year first, however the name spells it. */
        String sortable() {
            return date.map(found -> name.substring(0, found.start()) + found.time())
                    .orElse(name);
        }
    }

    private LoadOrder() {}

    /** By name, as people count. Files of one date then take their places in the order in which they were written. */
    static List<Path> of(List<Path> files, RowFeed feed) {
        List<DatedFile> sorted = files.stream()
                .map(file -> new DatedFile(file, String.valueOf(file.getFileName()), date(file, feed)))
                .sorted(Comparator.comparing(DatedFile::sortable, NATURAL).thenComparing(DatedFile::name, NATURAL))
                .collect(Collectors.toCollection(ArrayList::new));
        reorder(sorted, named -> named.date().map(FileDates.Dated::time), LoadOrder::asWritten);
        return sorted.stream().map(DatedFile::file).toList();
    }

    /** Names that differ only in a number keep their natural order, since a sender may write those side by side. */
    private static List<DatedFile> asWritten(List<DatedFile> ofOneDate) {
        Map<DatedFile, Long> written = ofOneDate.stream()
                .collect(toMap(named -> named, named -> named.file().toFile().lastModified()));
        List<DatedFile> sorted = new ArrayList<>(ofOneDate);
        sorted.sort(Comparator.comparing(written::get));
        reorder(
                sorted,
                named -> Optional.of(named.name().replaceAll("\\d+", "0").toLowerCase(Locale.ROOT)),
                numbered -> numbered.stream()
                        .sorted(Comparator.comparing(DatedFile::name, NATURAL))
                        .toList());
        return sorted;
    }

    /** Rearranges each group among the places that its files have. */
    private static void reorder(
            List<DatedFile> files, Function<DatedFile, Optional<?>> groupOf, UnaryOperator<List<DatedFile>> arrange) {
        Map<Object, List<Integer>> places = new HashMap<>();
        for (int place = 0; place < files.size(); place++) {
            Optional<?> group = groupOf.apply(files.get(place));
            if (group.isPresent()) {
                places.computeIfAbsent(group.get(), any -> new ArrayList<>()).add(place);
            }
        }
        for (List<Integer> group : places.values()) {
            if (group.size() > 1) {
                Iterator<DatedFile> arranged =
                        arrange.apply(group.stream().map(files::get).toList()).iterator();
                group.forEach(place -> files.set(place, arranged.next()));
            }
        }
    }

    private static Optional<FileDates.Dated> date(Path file, RowFeed feed) {
        try {
            return FileDates.lastIn(
                    String.valueOf(file.getFileName()), feed.effective().pattern(), feed.zone());
        } catch (Refusal unclear) {
            // Its load will say so, if the date matters.
            return Optional.empty();
        }
    }

    /** Orders names as people count: {@code 2.csv} before {@code 10.csv}, and letters whatever their case. */
    public static final class NaturalOrder implements Comparator<String> {
        @Override
        public int compare(String one, String other) {
            int i = 0;
            int j = 0;
            while (i < one.length() && j < other.length()) {
                int endOne = endOfDigits(one, i);
                int endOther = endOfDigits(other, j);
                boolean numbers = endOne > i && endOther > j;
                int order = numbers
                        ? new BigInteger(one.substring(i, endOne))
                                .compareTo(new BigInteger(other.substring(j, endOther)))
                        : Character.compare(
                                Character.toLowerCase(one.charAt(i)), Character.toLowerCase(other.charAt(j)));
                if (order != 0) {
                    return order;
                }
                i = numbers ? endOne : i + 1;
                j = numbers ? endOther : j + 1;
            }
            int byRest = Integer.compare(one.length() - i, other.length() - j);
            return byRest != 0 ? byRest : one.compareTo(other);
        }

        private static int endOfDigits(String text, int start) {
            int end = start;
            while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
                end++;
            }
            return end;
        }
    }
}
