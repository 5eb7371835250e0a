package dev.dimload.source;

import dev.dimload.feed.TextFormat;
import dev.dimload.value.Notation;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.spi.DataFormat;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * Unmarshals a {@link TextFile} to lazy {@link Rows}, which the route must close. It sets up camel-csv anew for each
 * file, since only the file can tell its encoding, its delimiter and where its header is.
 */
public final class FeedCsv extends ServiceSupport implements DataFormat {
    @Override
    public Object unmarshal(Exchange exchange, Object body) {
        if (body instanceof TextFile file) {
            return open(file, exchange.getContext());
        }
        throw new IllegalArgumentException("The body must be a TextFile, not " + body);
    }

    /** The stream is passed over: a file is read more than once, so the body must say where it is. */
    @Override
    public Object unmarshal(Exchange exchange, InputStream stream) throws InvalidPayloadException {
        return open(exchange.getMessage().getMandatoryBody(TextFile.class), exchange.getContext());
    }

    @Override
    public void marshal(Exchange exchange, @Nullable Object graph, OutputStream stream) {
        throw new UnsupportedOperationException("A feed's files are only read");
    }

    public static Rows open(TextFile file, CamelContext camel) {
        TextFormat format = file.intake().source().text();
        FileText text = new FileText(file.path(), file.size(), format.encoding());
        Layout layout = HeaderFinder.find(Head.of(text, format), file.wanted());
        Notation notation = Notations.of(file.intake(), layout.delimiter().equals(";"));
        return new FileRows(new FileRows.Plan(text, layout, format, notation, file.wanted(), camel));
    }
}
