package dev.dimload.dimension.load;

import dev.dimload.history.Plan;
import dev.dimload.history.Version;
import java.util.List;

/**
 * What is to happen to one member.
 *
 * @param number what stands for the member in the plan's sightings
 */
record Change(MemberRows incoming, List<Version> stored, Plan plan, long number) {}
