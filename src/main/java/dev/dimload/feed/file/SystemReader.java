package dev.dimload.feed.file;

import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.SystemColumns.Role;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the {@code system} section of a dimension. */
final class SystemReader {
    private SystemReader() {}

    static SystemColumns read(Section system, String feed, TableColumns table) {
        Map<Role, String> named = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            system.read(role.label(), Setting::text).ifPresent(name -> named.put(role, name));
        }
        SystemColumns columns = new SystemColumns(
                Collections.unmodifiableMap(named),
                system.get("current_values").map(SystemReader::pair).orElse(List.of()),
                system.read("open_end", SystemReader::openEnd).orElse(null),
                system.read("inclusive_end", setting -> setting.oneOf(SystemColumns.InclusiveEnd.class))
                        .orElse(null));
        for (Role role : Role.values()) {
            String owner = "the system column '%s'. Rename this one, or that one with system: {%s: NAME}"
                    .formatted(role.label(), role.label());
            Optional<Setting> given = system.get(role.label());
            columns.nameOf(role, feed)
                    .ifPresent(name -> table.claim(
                            name,
                            given.map(Setting::shown).orElse("the default " + role.label() + " '" + name + "'"),
                            given.orElse(system.whole()),
                            owner));
        }
        return columns;
    }

    private static List<String> pair(Setting setting) {
        List<String> values =
                setting.items().stream().flatMap(item -> item.text().stream()).toList();
        if (setting.items().size() != 2 || (values.size() == 2 && values.get(0).equals(values.get(1)))) {
            setting.problem("this takes two different values, the one for current first. Write it as in [Y, N].");
        }
        return values;
    }

    private static Optional<String> openEnd(Setting setting) {
        return setting.as(
                text -> text.equalsIgnoreCase("infinity")
                        ? Optional.of("infinity")
                        : Optional.of(text).filter(SystemReader::isDateOrTime),
                "an open end. Write it as in 9999-12-31, 9999-12-31 23:59:59 or infinity.");
    }

    private static boolean isDateOrTime(String text) {
        // PostgreSQL prints an offset as +00, and ISO 8601 as Java reads it wants +00:00.
        String iso = text.replaceFirst(" ", "T").replaceFirst("(T.*[+-]\\d\\d)$", "$1:00");
        try {
            (iso.contains("T") ? DateTimeFormatter.ISO_DATE_TIME : DateTimeFormatter.ISO_LOCAL_DATE).parse(iso);
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }
}
