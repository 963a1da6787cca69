package io.github.cameltransform.internal.draft;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import java.util.List;

/** All that a recipe will say of a file. */
record Draft(InputFormat format, DraftedOptions options, List<String> warnings, long rows, List<DraftColumn> columns) {}
