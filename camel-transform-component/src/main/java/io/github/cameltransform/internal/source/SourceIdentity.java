package io.github.cameltransform.internal.source;

import com.fasterxml.jackson.databind.JsonNode;

/** All about a source that decides a table, beyond the recipe. It is known without parsing a byte. */
public record SourceIdentity(String name, SourceDigest digest, JsonNode readAs) {}
