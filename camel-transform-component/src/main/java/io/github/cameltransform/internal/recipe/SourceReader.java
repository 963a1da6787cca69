package io.github.cameltransform.internal.recipe;

import java.util.List;

/** Reads the members of one source. */
final class SourceReader {
    private SourceReader() {}

    static SourceDefinition read(Member member) {
        Member.Members source = member.members("name", "description", "path", "binding", "format", "kind", "columns");
        source.optional("description").ifPresent(Member::text);
        source.optional("binding").ifPresent(binding -> binding.oneOf("text"));
        source.optional("format").ifPresent(format -> format.oneOf("csv"));
        source.optional("kind").ifPresent(kind -> kind.oneOf("file"));
        return new SourceDefinition(
                source.required("name").name(),
                source.optional("path").map(Member::name),
                source.optional("columns")
                        .map(columns -> RecipeReader.distinct(columns, Member::name, name -> name))
                        .orElse(List.of()));
    }
}
