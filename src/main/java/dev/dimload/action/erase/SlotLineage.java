package dev.dimload.action.erase;

import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.query.Lineage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a transform makes each of a dimension's read columns of, in one file. */
record SlotLineage(List<Lineage> bySlot, int keyParts) {
    /** Where there is no transform. */
    static final SlotLineage NONE = new SlotLineage(List.of(), 0);

    List<Lineage> ofKey() {
        return bySlot.subList(0, keyParts);
    }

    boolean passesKeyOn() {
        return ofKey().stream()
                .allMatch(part -> part.making() == Lineage.Making.PASSED_ON
                        && part.values().size() == 1);
    }

    Stream<Lineage> ofErased(ErasedMembers.Erased member) {
        return IntStream.range(0, bySlot.size())
                .filter(member.blanking().blanks()::containsKey)
                .mapToObj(bySlot::get);
    }

    /** The feed's headers, but the file's own for each part of the key that is made of one column. */
    List<ExpectedHeader> inFile(List<ExpectedHeader> headers, Header file) {
        List<ExpectedHeader> renamed = new ArrayList<>(headers);
        for (int part = 0; part < keyParts; part++) {
            List<Integer> sources = bySlot.get(part).values();
            if (sources.size() == 1 && sources.get(0) != file.positionOf(headers.get(part))) {
                renamed.set(part, ExpectedHeader.of(file.label(sources.get(0))));
            }
        }
        return renamed;
    }
}
