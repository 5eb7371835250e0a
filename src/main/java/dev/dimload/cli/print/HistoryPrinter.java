package dev.dimload.cli.print;

import dev.dimload.action.status.MemberHistory;
import dev.dimload.action.status.MemberHistory.ShownVersion;
import dev.dimload.history.Overwrite;
import dev.dimload.history.Period;
import dev.dimload.history.Version;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Prints a member's versions a paragraph each, which fits a terminal however many columns the table has. */
public final class HistoryPrinter {
    private static final String NULL = "(null)";

    private final List<String> columns;
    private final List<ShownVersion> versions;
    private final List<ShownVersion> nonEmpty;
    private final List<MemberHistory.ShownOverwrite> overwrites;
    private final ZoneId zone;
    private final PrintStream out;

    public HistoryPrinter(MemberHistory history, ZoneId zone, PrintStream out) {
        this.columns = history.columns();
        this.versions = history.versions();
        this.nonEmpty =
                versions.stream().filter(item -> !period(item).isEmpty()).toList();
        this.overwrites = history.overwrites();
        this.zone = zone;
        this.out = out;
    }

    public void printAll(String subject) {
        out.printf("%s: %s%s%n", subject, MessageText.count(versions.size(), "version"), zoneNote());
        ShownVersion before = null;
        int place = 0;
        for (ShownVersion item : versions) {
            if (period(item).isEmpty()) {
                print(item, before, before == null);
                continue;
            }
            place++;
            print(item, before, place == 1 || place == nonEmpty.size());
            printEnd(item, place < nonEmpty.size() ? nonEmpty.get(place) : null);
            before = item;
        }
        printOverwrites();
    }

    public void printAt(String subject, Instant time) {
        if (versions.stream()
                .allMatch(item -> period(item).from() == null && period(item).to() == null)) {
            throw new WrongSetup("--as-of needs dated versions, and this member's have no dates; leave it out");
        }
        Optional<ShownVersion> started = nonEmpty.stream()
                .filter(item -> !period(item).start().isAfter(time))
                .reduce((earlier, later) -> later);
        if (started.filter(item -> item.isValidAt(time)).isEmpty()) {
            String why = started.map(item -> (item.endedBy() == null ? "its version ended " : "it was deleted ")
                            + time(period(item).end()))
                    .orElseGet(() -> "its first version starts "
                            + time(period((nonEmpty.isEmpty() ? versions : nonEmpty).get(0))
                                    .start()));
            throw new Refusal(subject + " has no version as of " + time(time) + ": " + why);
        }
        out.printf("%s: as of %s%s%n", subject, time(time), zoneNote());
        int place = nonEmpty.indexOf(started.get());
        print(started.get(), place == 0 ? null : nonEmpty.get(place - 1), true);
    }

    private void print(ShownVersion item, @Nullable ShownVersion before, boolean allColumns) {
        long id = item.version().id();
        out.printf("%n%s%s%n", span(period(item)), id == Version.NO_ID ? "" : ", surrogate key " + id);
        out.println("  " + origin(item));
        int width = columns.stream()
                .mapToInt(column -> MessageText.line(column).length())
                .max()
                .orElse(1);
        for (int i = 0; i < columns.size(); i++) {
            boolean changed = item.changed().contains(columns.get(i));
            if (allColumns || changed) {
                String old = changed && before != null ? value(before.values().get(i)) + " -> " : "";
                String column = MessageText.line(columns.get(i));
                String value = value(item.values().get(i));
                out.printf("  %s %s  %s%s%n", changed ? "*" : " ", StringUtils.rightPad(column, width), old, value);
            }
        }
    }

    private void printOverwrites() {
        if (!overwrites.isEmpty()) {
            out.printf("%nOverwritten, with no new version:%n");
        }
        for (MemberHistory.ShownOverwrite item : overwrites) {
            Overwrite change = item.change();
            out.printf(
                    "  %s  %s  %s -> %s  by %s%n",
                    time(change.at()),
                    MessageText.line(change.field().name()),
                    value(change.before()),
                    value(change.after()),
                    item.madeBy().title());
        }
    }

    private void printEnd(ShownVersion item, @Nullable ShownVersion next) {
        Period period = period(item);
        boolean gap = next == null
                ? !period.current()
                : period.to() != null && period.to().isBefore(period(next).start());
        if (!gap) {
            return;
        }
        String from = period.to() == null
                ? ""
                : time(period.to())
                        + (next == null ? " on" : " to " + time(period(next).start())) + ": ";
        if (item.endedBy() == null) {
            out.printf(
                    "%n%s%s%n",
                    from, next == null ? "deleted, or closed by hand: no version is current" : "no version");
        } else {
            out.printf("%n%sdeleted%n  by %s%n", from, item.endedBy().title());
        }
    }

    private String span(Period period) {
        if (period.isEmpty()) {
            return time(period.start()) + ": an empty interval, which no lookup picks";
        }
        String state = period.current() ? "current" : "ended";
        if (period.from() == null) {
            return period.to() == null ? state : "until " + time(period.to());
        }
        return time(period.from()) + (period.to() == null ? " on: " + state : " to " + time(period.to()));
    }

    private static String origin(ShownVersion item) {
        if (item.version().inferred()) {
            return "a placeholder: a fact named this key, and no file has listed it yet";
        }
        return item.madeBy() == null
                ? "from no load that dimload remembers"
                : "from " + item.madeBy().title();
    }

    /** As it is stored, or where that could be misread in quotes, within which a backslash starts an escape. */
    private static String value(@Nullable String value) {
        if (value == null) {
            return NULL;
        }
        boolean plain = MessageText.line(value).equals(value) && !value.startsWith("\"") && !value.equals(NULL);
        return plain
                ? value
                : '"' + MessageText.line(value.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    private String zoneNote() {
        return ", times in " + (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
    }

    private String time(Instant time) {
        return MessageText.time(time, zone);
    }

    private static Period period(ShownVersion item) {
        return item.version().period();
    }
}
