package dev.dimload.feed;

import dev.dimload.history.Outcome;
import java.util.Set;
import java.time.ZoneId;

/**
 * How a feed takes in rows: the settings that dimensions and facts share.
 *
 * @param failOnDuplicate by default false for a dimension and true for a fact
 */
public record Intake(Source source, ZoneId zone, Limit maxRejects, boolean failOnDuplicate, Set<Outcome> report) {}
