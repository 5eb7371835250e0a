package dev.dimload.value;

import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The quick way through the commonest ISO forms. Whatever it passes over, {@link DateSpelling} reads or refuses. */
final class IsoDates {
    static final int DATE_LENGTH = "2024-01-31".length();

    private static final int TIMESTAMP_LENGTH = "2024-01-31 10:00:00".length();

    private IsoDates() {}

    static boolean startsWithDate(String text) {
        if (text.length() < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return false;
        }
        int year = number(text, 0, 4);
        int month = number(text, 5, 7);
        int day = number(text, 8, 10);
        return year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
    }

    static @Nullable Moment read(String text) {
        if (!startsWithDate(text)) {
            return null;
        }
        if (text.length() == DATE_LENGTH) {
            return new Moment(at(text, 0, 0, 0, 0), null);
        }
        if (text.length() < TIMESTAMP_LENGTH
                || (text.charAt(10) != ' ' && text.charAt(10) != 'T')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int hour = number(text, 11, 13);
        int minute = number(text, 14, 16);
        int second = number(text, 17, 19);
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return null;
        }
        int end = TIMESTAMP_LENGTH;
        int nanos = 0;
        if (text.length() > end + 1 && text.charAt(end) == '.' && Texts.isDigit(text.charAt(end + 1))) {
            end++;
            for (int unit = 100_000_000; unit >= 1000 && number(text, end, end + 1) >= 0; unit /= 10) {
                nanos += unit * (text.charAt(end++) - '0');
            }
        }
        return switch (text.substring(end)) {
            case "" -> new Moment(at(text, hour, minute, second, nanos), null);
            case "Z", "+00", "+00:00" -> new Moment(at(text, hour, minute, second, nanos), ZoneOffset.UTC);
            default -> null;
        };
    }

    private static LocalDateTime at(String text, int hour, int minute, int second, int nanos) {
        return LocalDateTime.of(
                number(text, 0, 4), number(text, 5, 7), number(text, 8, 10), hour, minute, second, nanos);
    }

    /** -1 unless the whole range holds digits. */
    private static int number(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            if (i >= text.length() || !Texts.isDigit(text.charAt(i))) {
                return -1;
            }
            number = number * 10 + text.charAt(i) - '0';
        }
        return number;
    }
}
