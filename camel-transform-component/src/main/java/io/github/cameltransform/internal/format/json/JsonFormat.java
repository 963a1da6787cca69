package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.ReadReport;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.util.List;
import java.util.Optional;

/** JSON or NDJSON, whose objects are the rows. Its encoding is stated as CSV's is. */
public record JsonFormat(InputFormat format) implements RowFormat {
    @Override
    public Signature signature() {
        return format == InputFormat.JSON
                ? new Signature(List.of("json"), List.of(), ".*[/+]json")
                : new Signature(List.of("ndjson", "jsonl"), List.of(), "application/(x-)?(ndjson|jsonl|jsonlines)");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.AS_IN_JSON;
    }

    @Override
    public List<String> draftOptions() {
        return List.of("csv.encoding");
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        return sink -> {
            JsonRows.read(file.text(), format, sink);
            return ReadReport.nothing();
        };
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        options.encoding().ifPresent(encoding -> dialect.put("encoding", encoding.name()));
        return DraftedOptions.ofWholeFile("csv", dialect, Optional.empty());
    }
}
