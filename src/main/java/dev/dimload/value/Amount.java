package dev.dimload.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as accounts write it, such as {@code ($36.70)} or {@code 56.00-}, taken apart.
 *
 * @param digits the number with its separators, and with no sign
 */
public record Amount(
        String digits, boolean negative, @Nullable String currency) {
    private static final String CURRENCY = "[A-Z]{0,2}\\p{Sc}";
    private static final Pattern CURRENCY_SIGN = Pattern.compile(CURRENCY);
    private static final Pattern PARTS = Pattern.compile("(\\D{0,8}?)([.,]?\\d(?:[\\d.,'\u2019\\h]*\\d)?)(\\D{0,8})");

    /** What may stand around the digits, which are the 9, once the spaces are gone and the currency is a $. */
    private static final Pattern SIGNS = Pattern.compile(
            "[-+]?(?:\\$9|9\\$?)|\\$[-+]9|\\$?9[-+]|9[-+]\\$|9\\$[-+]|\\((?:\\$9|9\\$?)\\)|\\$\\(9\\)|\\(9\\)\\$");

    private static final Pattern SPACES = Pattern.compile("\\h+");

    /** Null where the text is no amount, or has two signs that could cancel out. */
    public static @Nullable Amount of(String text) {
        Matcher parts = PARTS.matcher(text);
        if (text.length() > NumberSpelling.MAX_DIGITS || !parts.matches()) {
            return null;
        }
        String around = SPACES.matcher(parts.group(1) + "9" + parts.group(3))
                .replaceAll("")
                .replace('\u2212', '-');
        Matcher currency = CURRENCY_SIGN.matcher(around);
        String sign = currency.find() ? currency.group() : null;
        return SIGNS.matcher(sign == null ? around : around.replace(sign, "$")).matches()
                ? new Amount(parts.group(2), around.contains("-") || around.contains("("), sign)
                : null;
    }

    /** The currency sign of a number, at little cost for one that has none. */
    public static @Nullable String currencyOf(String number) {
        for (int i = 0; i < number.length(); i++) {
            char c = number.charAt(i);
            if (c == '$' || (c > '~' && Character.getType(c) == Character.CURRENCY_SYMBOL)) {
                Amount amount = of(number);
                return amount == null ? null : amount.currency;
            }
        }
        return null;
    }
}
