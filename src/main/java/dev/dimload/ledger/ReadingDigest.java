package dev.dimload.ledger;

import java.util.BitSet;

/**
 * What a load made of its file, in so far as other tables may decide that.
 *
 * @param sourceRules the {@link RulesDigest#ofSource} under which it was read
 * @param transformed a digest of the rows of the transform's result, in any order
 */
public record ReadingDigest(long sourceRules, long transformed, BitSet rejectedLines) {
    /** Whether the same transform of the same file gave other rows. */
    public boolean hasOtherResultThan(ReadingDigest earlier) {
        return sourceRules == earlier.sourceRules && transformed != earlier.transformed;
    }

    public int countRejectedBeyond(ReadingDigest earlier) {
        BitSet lines = (BitSet) rejectedLines.clone();
        lines.andNot(earlier.rejectedLines);
        return lines.cardinality();
    }
}
