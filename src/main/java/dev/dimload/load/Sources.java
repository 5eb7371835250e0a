package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.Intake;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.query.Transform;
import java.sql.SQLException;
import java.util.List;

/** Opens what a load reads. */
public final class Sources {

    private Sources() {}

    /** Under a transform, it is the transform's result that must have the wanted headers. */
    public static SourceFile file(Load load, List<ExpectedHeader> wanted) {
        Intake intake = load.feed().intake();
        return new SourceFile(
                requireNonNull(load.delivery().file()),
                load.receipt().name(),
                load.receipt().size(),
                intake,
                intake.source().transform() == null ? wanted : List.of());
    }

    public static Rows transform(Load load, Rows file, List<ExpectedHeader> wanted) throws SQLException {
        try (file) {
            Transform.Result result = Transform.apply(
                    load.session().connection(), file, load.feed().intake(), wanted, row -> {
                        load.tally().read(1);
                        load.tally()
                                .leaveOut(
                                        Rejection.ofRow(row.line(), "", String.valueOf(row.problem())),
                                        file.place(row.line()));
                    });
            load.transformed(result.incoming());
            return result.rows();
        }
    }
}
