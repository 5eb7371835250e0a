package dev.dimload.action.keep;

import dev.dimload.feed.RowSettings;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.TransformDigest;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.query.Transform;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Runs the transform that a load had over its file again, against the tables of today. It keeps nothing. */
public record TransformRerun(KeptInputs inputs, LoadRecord load, TransformDigest old) {
    /** Nothing where that transform is no longer known, or fails. */
    public Optional<Long> digestOf(Path file) {
        RowSettings settings = inputs.feed().settings();
        Optional<String> sql = old.sql(inputs.feed());
        if (sql.isEmpty()) {
            return Optional.empty();
        }
        Transform.Select select = new Transform.Select(sql.get(), load.startedAt());
        List<ExpectedHeader> columns =
                old.columns().stream().map(ExpectedHeader::of).toList();
        SourceFile source = new SourceFile(
                file,
                load.name(),
                FileUtils.sizeOf(file.toFile()),
                settings,
                List.of(),
                load.receipt().isQuery());
        try (Session session = new Session(inputs.session().database());
                Rows rows = inputs.formats().open(source)) {
            Transform.Result result =
                    Transform.apply(session.connection(), select, rows, settings, columns, misshapen -> {});
            try (Rows made = result.rows()) {
                made.forEachRemaining(row -> {});
            }
            return Optional.of(result.digest().value());
        } catch (IOException | SQLException | Refusal failure) {
            return Optional.empty();
        }
    }
}
