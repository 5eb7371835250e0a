package dev.dimload.value;

import static org.apache.commons.lang3.CharUtils.isAsciiNumeric;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts the values of one source that lost digits to their column's scale. Any thread may use it. */
public final class Roundings {
    private static final class OfColumn {
        final String example;
        long count;

        OfColumn(String example) {
            this.example = example;
        }
    }

    private final Map<String, OfColumn> columns = new TreeMap<>();

    /** Counts the number if what is stored for it has another value. */
    public void compare(String column, String written, String stored) {
        if (!haveSameDigits(written, stored)) {
            add(column, written, stored);
        }
    }

    public synchronized List<String> notes() {
        return columns.entrySet().stream()
                .map(column -> column.getValue().count + (column.getValue().count == 1 ? " value of " : " values of ")
                        + column.getKey() + (column.getValue().count == 1 ? " was" : " were")
                        + " rounded to the column's scale, as " + column.getValue().example)
                .toList();
    }

    private synchronized void add(String column, String written, String stored) {
        columns.computeIfAbsent(column, name -> new OfColumn(MessageText.value(written) + " to " + stored)).count++;
    }

    /** Rounding changes the significant digits and respelling does not, so the number need not be parsed again. */
    private static boolean haveSameDigits(String a, String b) {
        int i = firstSignificant(a);
        int j = firstSignificant(b);
        while (i < a.length() || j < b.length()) {
            if ((i < a.length() ? a.charAt(i) : '0') != (j < b.length() ? b.charAt(j) : '0')) {
                return false;
            }
            i = nextDigit(a, i + 1);
            j = nextDigit(b, j + 1);
        }
        return true;
    }

    private static int firstSignificant(String number) {
        int i = 0;
        while (i < number.length() && !isAsciiNumeric(number.charAt(i))) {
            i++;
        }
        while (i < number.length() && number.charAt(i) == '0') {
            i = nextDigit(number, i + 1);
        }
        return i;
    }

    /** The digits end at an exponent. */
    private static int nextDigit(String number, int from) {
        for (int i = from; i < number.length() && number.charAt(i) != 'e' && number.charAt(i) != 'E'; i++) {
            if (isAsciiNumeric(number.charAt(i))) {
                return i;
            }
        }
        return number.length();
    }
}
