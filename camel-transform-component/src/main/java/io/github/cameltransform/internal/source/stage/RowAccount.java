package io.github.cameltransform.internal.source.stage;

import java.util.Optional;

/**
 * What became of a source's rows.
 *
 * @param problems a SELECT of a row for each fault: its page, line, column, value, problem, message and row. Absent if there is none
 */
public record RowAccount(String source, long read, long rejected, Optional<String> problems) {}
