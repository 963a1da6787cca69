package io.github.cameltransform.internal.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import java.util.List;

/**
 * All that a recipe will say of a file.
 *
 * @param dialect the members of the source's {@code csv} or {@code xlsx}
 */
record Draft(InputFormat format, ObjectNode dialect, List<String> warnings, long rows, List<DraftColumn> columns) {}
