package dev.dimload.feed;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code system} section.
 *
 * @param named the names that the feed file gives
 * @param currentValues empty, or the values for current and for expired
 * @param openEnd null, or the text of a date, a time or {@code infinity}
 * @param inclusiveEnd how long before the next version's start a version ends; null where it ends at that start
 */
public record SystemColumns(
        Map<Role, String> named,
        List<String> currentValues,
        @Nullable String openEnd,
        @Nullable InclusiveEnd inclusiveEnd) {

    public enum Role {
        SURROGATE,
        VALID_FROM,
        VALID_TO,
        CURRENT,
        INFERRED,
        CREATED_AT,
        CREATED_BY,
        UPDATED_AT,
        UPDATED_BY,
        DELETED,
        VERSION_TIME;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The steps by which other tools end a version before the next one starts. {@code NONE} says that this table does not. */
    public enum InclusiveEnd {
        NONE(Duration.ZERO),
        DAY(Duration.ofDays(1)),
        MINUTE(Duration.ofMinutes(1)),
        SECOND(Duration.ofSeconds(1)),
        MILLISECOND(Duration.ofMillis(1)),
        MICROSECOND(Duration.ofNanos(1000));

        private final Duration step;

        InclusiveEnd(Duration step) {
            this.step = step;
        }

        public Duration step() {
            return step;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public SystemColumns with(Role role, String name) {
        Map<Role, String> all = new HashMap<>(named);
        all.put(role, name);
        return new SystemColumns(all, currentValues, openEnd, inclusiveEnd);
    }

    /** The given name, else the default; only the columns that dimload creates unasked have one. */
    public Optional<String> nameOf(Role role, String feed) {
        return Optional.ofNullable(named.get(role)).or(() -> switch (role) {
            case SURROGATE -> Optional.of(feed + "_sk");
            case VALID_FROM, VALID_TO -> Optional.of(role.label());
            case CURRENT, INFERRED -> Optional.of("is_" + role.label());
            case CREATED_AT, CREATED_BY, UPDATED_AT, UPDATED_BY, DELETED, VERSION_TIME -> Optional.empty();
        });
    }
}
