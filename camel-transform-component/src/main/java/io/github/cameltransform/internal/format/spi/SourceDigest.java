package io.github.cameltransform.internal.format.spi;

/** Identifies a source's bytes. */
public record SourceDigest(String sha256, long size) {}
