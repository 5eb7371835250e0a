package dev.dimload.source;

import java.io.IOException;
import org.apache.camel.CamelContext;

/** One way of writing rows in a file. A new format is a folder beside {@code delimited}, and a line in {@code RowFormats}. */
public interface RowFormat {
    boolean reads(SourceFile file);

    /** The rows are read as they are asked for, and the caller closes them. */
    Rows open(SourceFile file, CamelContext camel) throws IOException;
}
