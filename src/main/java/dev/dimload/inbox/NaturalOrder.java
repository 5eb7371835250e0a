package dev.dimload.inbox;

import java.math.BigInteger;
import java.util.Comparator;

/** Orders names as people count: {@code 2.csv} before {@code 10.csv}, and letters whatever their case. */
public final class NaturalOrder implements Comparator<String> {
    @Override
    public int compare(String one, String other) {
        int i = 0;
        int j = 0;
        while (i < one.length() && j < other.length()) {
            int endOne = endOfDigits(one, i);
            int endOther = endOfDigits(other, j);
            boolean numbers = endOne > i && endOther > j;
            int order = numbers
                    ? new BigInteger(one.substring(i, endOne)).compareTo(new BigInteger(other.substring(j, endOther)))
                    : Character.compare(Character.toLowerCase(one.charAt(i)), Character.toLowerCase(other.charAt(j)));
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
