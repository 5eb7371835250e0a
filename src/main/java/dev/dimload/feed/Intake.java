package dev.dimload.feed;

import dev.dimload.history.Outcome;
import java.time.ZoneId;
import java.util.Set;

/**
 * How a feed takes in rows: the settings that dimensions and facts share.
 *
 * @param failOnDuplicate by default false for a dimension and true for a fact
 */
public record Intake(Source source, ZoneId zone, Limit maxRejects, boolean failOnDuplicate, Set<Outcome> report) {}
