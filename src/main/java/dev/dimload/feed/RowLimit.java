package dev.dimload.feed;

import java.math.BigDecimal;

/** A number of rows, or a share of them in percent. */
public record RowLimit(BigDecimal amount, boolean percent) {
    public boolean allows(long count, long total) {
        BigDecimal allowed =
                percent ? amount.multiply(BigDecimal.valueOf(total)).movePointLeft(2) : amount;
        return BigDecimal.valueOf(count).compareTo(allowed) <= 0;
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}
