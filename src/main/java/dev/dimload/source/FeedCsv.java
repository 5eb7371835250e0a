package dev.dimload.source;

import dev.dimload.feed.TextFormat;
import dev.dimload.value.Notation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.util.Iterator;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.spi.DataFormat;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Unmarshals a {@link TextFile} to lazy {@link Rows}, which the route must close. It sets up camel-csv anew for each
 * file, since only the file can tell its encoding, its delimiter and where its header is.
 */
public final class FeedCsv extends ServiceSupport implements DataFormat {
    private static final Logger LOG = LoggerFactory.getLogger(FeedCsv.class);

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
        return open(file, (text, format) -> camelCsv(camel, text, format));
    }

    /** The same rows where no Camel context runs, from the parser that camel-csv itself uses. */
    public static Rows open(TextFile file) {
        return open(file, Records.WITHOUT_CAMEL);
    }

    private static Rows open(TextFile file, Records.Parser parser) {
        TextFormat format = file.intake().source().text();
        FileText text = new FileText(file.path(), file.size(), format.encoding());
        Head head = Head.of(text);
        Layout layout = HeaderFinder.find(head, format, file.wanted());
        if (layout.startsWithHeader() && !layout.start().equals(head.lines().get(0))) {
            LOG.info(
                    "{}: the header is on line {}, and the lines above it are left out",
                    file.name(),
                    layout.start().number());
        }
        Notation notation = Notations.of(file.intake(), layout.delimiter() == ';');
        return new FileRows(new FileRows.Plan(text, layout, format.footer(), notation, parser));
    }

    @SuppressWarnings("unchecked")
    private static Iterator<CSVRecord> camelCsv(CamelContext camel, Reader text, CSVFormat format) throws IOException {
        // The stock converters drop the record, and with it the line number.
        CsvDataFormat csv = new CsvDataFormat(format).setLazyLoad(true).setRecordConverter(cells -> cells);
        csv.start();
        try {
            // camel-csv closes its parser when the exchange completes, which may be before the rows are read.
            return (Iterator<CSVRecord>) csv.unmarshal(new DefaultExchange(camel), text);
        } catch (Exception failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }
}
