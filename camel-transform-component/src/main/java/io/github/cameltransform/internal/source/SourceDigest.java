package io.github.cameltransform.internal.source;

/** Identifies a source's bytes. */
public record SourceDigest(String sha256, long size) {}
