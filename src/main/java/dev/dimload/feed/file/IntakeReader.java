package dev.dimload.feed.file;

import dev.dimload.feed.Intake;
import dev.dimload.feed.Limit;
import dev.dimload.history.Outcome;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads the settings that dimensions and facts share. */
final class IntakeReader {
    private IntakeReader() {}

    static Intake read(Section feed, boolean failOnDuplicateByDefault) {
        Set<Outcome> report = feed.get("report")
                .map(IntakeReader::outcomes)
                .orElseGet(() -> EnumSet.of(Outcome.REJECTED, Outcome.FIXED, Outcome.DUPLICATE));
        return new Intake(
                SourceReader.read(feed.section("source", Vocabulary.SOURCE)),
                feed.read("timezone", SettingValues::zone).orElse(ZoneId.of("UTC")),
                feed.read("max_rejects", SettingValues::limit).orElse(new Limit(BigDecimal.ZERO, false)),
                feed.read("on_duplicate", setting -> setting.either("last", "fail"))
                        .orElse(failOnDuplicateByDefault),
                Collections.unmodifiableSet(report));
    }

    private static Set<Outcome> outcomes(Setting setting) {
        Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
        for (Setting item : setting.items()) {
            item.oneOf(List.of(Outcome.values()), Outcome::label).ifPresent(outcomes::add);
        }
        return outcomes;
    }
}
