package io.github.cameltransform.internal.derive;

import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.internal.plan.Arguments;
import io.github.cameltransform.internal.plan.Plan;
import io.github.cameltransform.internal.source.locate.Sources;

/**
 * All that an executor needs to derive a table.
 *
 * @param options give the format, the ceilings and whether to verify. Their data is in the sources already
 */
public record Request(Plan plan, Arguments arguments, Sources sources, RunOptions options, EngineVersion engine) {}
