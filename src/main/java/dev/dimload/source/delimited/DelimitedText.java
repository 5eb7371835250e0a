package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.source.Notations;
import dev.dimload.source.RowFormat;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.value.Notation;
import org.apache.camel.CamelContext;

/**
 * CSV and its relatives, which is what any file is taken for that no other format reads. Camel CSV is set up anew for each
 * file, since only the file can tell its encoding, its delimiter and where its header is.
 */
public final class DelimitedText implements RowFormat {
    @Override
    public boolean reads(SourceFile file) {
        return true;
    }

    @Override
    public Rows open(SourceFile file, CamelContext camel) {
        TextFormat format = file.intake().source().text();
        FileText text = new FileText(file.path(), file.size(), format.encoding());
        Layout layout = HeaderFinder.find(Head.of(text, format), file.wanted());
        Notation notation = Notations.of(file.intake(), layout.delimiter().equals(";"));
        return new FileRows(new FileRows.Plan(text, layout, format, notation, file.wanted(), camel));
    }
}
