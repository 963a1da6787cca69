package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.InputFormat;
import io.github.cameltransform.internal.format.spi.DraftedOptions;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.format.spi.Guess;
import io.github.cameltransform.internal.format.spi.RowFormat;
import io.github.cameltransform.internal.format.spi.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** JSON or NDJSON, whose objects or arrays are the rows. Its encoding is stated as CSV's is. */
public record JsonFormat(InputFormat format) implements RowFormat {
    @Override
    public Signature signature() {
        return format == InputFormat.JSON
                ? new Signature(List.of("json"), List.of("geojson"), ".*[/+]json")
                : new Signature(List.of("ndjson", "jsonl"), List.of(), "application/(x-)?(ndjson|jsonl|jsonlines)");
    }

    @Override
    public ValueTypes valueTypes() {
        return ValueTypes.AS_IN_JSON;
    }

    /** The member {@code json} serves both formats. */
    @Override
    public Optional<FormatOptions.Reader> optionsReader() {
        return format == InputFormat.JSON ? Optional.of((member, typed) -> JsonOptions.read(member)) : Optional.empty();
    }

    @Override
    public List<String> draftOptions() {
        return List.of("csv.encoding", "json.records", "json.carry", "json.names");
    }

    @Override
    public RowReader open(SourceFile file, ObjectNode firstPage) {
        return new JsonTable(file, format, JsonOptions.in(file.options()))::read;
    }

    @Override
    public Guess guess(SourceFile file, ObjectNode stated) throws IOException {
        return JsonGuess.of(file, format, stated.path("json").has("carry"));
    }

    @Override
    public DraftedOptions draft(ObjectNode dialect, FormatOptions options) {
        options.encoding().ifPresent(encoding -> dialect.put("encoding", encoding.name()));
        String partRead = JsonOptions.in(options)
                .records()
                .map(path -> "the rows at " + path)
                .orElse("all");
        return new DraftedOptions("csv", dialect, partRead, List.of(), Optional.empty());
    }

    public static boolean isStatedIn(FormatOptions options) {
        return options.find(JsonOptions.class).isPresent();
    }
}
