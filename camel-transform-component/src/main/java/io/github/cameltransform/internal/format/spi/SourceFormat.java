package io.github.cameltransform.internal.format.spi;

import java.util.List;
import java.util.Optional;

/** All that the engine knows of a format in which sources come. An implementation has no state. */
public sealed interface SourceFormat permits RowFormat, SchemaFormat {
    /**
     * How data in the format is recognised, all in lower case.
     *
     * @param extensions those that make a file in a project's folder a seed
     * @param otherExtensions those that count only for a file that is known to be a source
     * @param contentTypes a regular expression
     */
    record Signature(List<String> extensions, List<String> otherExtensions, String contentTypes) {}

    /** What a file can say of its values' types. */
    enum ValueTypes {
        NONE,
        /** Numbers, booleans and nested values, but no dates. */
        AS_IN_JSON,
        WITH_DATES
    }

    Signature signature();

    ValueTypes valueTypes();

    /** Reads the member of a source that is named as the format is. Nothing, if there is no such member. */
    default Optional<FormatOptions.Reader> optionsReader() {
        return Optional.empty();
    }

    /** The options, such as {@code csv.skip}, that {@code init} takes for a file in this format. */
    default List<String> draftOptions() {
        return List.of();
    }

    default Spelling spelling(FormatOptions options) {
        return Spelling.PLAIN;
    }
}
