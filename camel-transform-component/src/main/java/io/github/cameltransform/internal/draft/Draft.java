package io.github.cameltransform.internal.draft;

import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.Spelling;
import java.util.List;

/**
 * All that a recipe will say of a file.
 *
 * @param spelling that of the numbers which the source's {@code types} read
 */
record Draft(
        InputFormat format,
        DraftedOptions options,
        List<String> warnings,
        long rows,
        List<DraftColumn> columns,
        Spelling spelling) {}
