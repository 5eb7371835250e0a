package dev.dimload.feed;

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
 */
public record SystemColumns(
        Map<Role, String> named,
        List<String> currentValues,
        @Nullable String openEnd) {

    public enum Role {
        SURROGATE,
        VALID_FROM,
        VALID_TO,
        CURRENT,
        INFERRED,
        CREATED_AT,
        CREATED_BY,
        UPDATED_AT,
        UPDATED_BY;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The given name, else the default; audit columns have none. */
    public Optional<String> nameOf(Role role, String feed) {
        return Optional.ofNullable(named.get(role)).or(() -> switch (role) {
            case SURROGATE -> Optional.of(feed + "_sk");
            case VALID_FROM, VALID_TO -> Optional.of(role.label());
            case CURRENT, INFERRED -> Optional.of("is_" + role.label());
            case CREATED_AT, CREATED_BY, UPDATED_AT, UPDATED_BY -> Optional.empty();
        });
    }
}
