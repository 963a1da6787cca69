package io.github.cameltransform.internal.source.stage;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.cameltransform.internal.format.spi.SourceDigest;

/** All about a source that decides a table, beyond the recipe. It is known without parsing a byte. */
public record SourceIdentity(String name, SourceDigest digest, JsonNode readAs) {}
