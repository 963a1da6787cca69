package io.github.cameltransform.internal.lineage;

import io.github.cameltransform.internal.sql.Select;
import java.util.List;

/** A project's macro: the keys of its parameters, and its body as a SELECT. */
public record MacroBody(boolean isTable, List<String> parameters, Select select) {}
