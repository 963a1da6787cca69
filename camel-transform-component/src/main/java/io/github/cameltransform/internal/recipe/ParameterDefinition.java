package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.sql.PinnedClock;
import io.github.cameltransform.internal.support.Names;
import java.util.Optional;

/** A value that the caller gives, and steps read as {@code $name}. */
public record ParameterDefinition(String name, ColumnType type, Optional<ParameterValue> defaultValue) {
    /** The instant that a pinned clock shows. */
    public static final String AS_OF = PinnedClock.PARAMETER;

    static ParameterDefinition read(Member member) {
        Member.Members parameter = member.members("name", "type", "default", "description");
        parameter.optional("description").ifPresent(Member::text);
        Member name = parameter.required("name");
        if (!name.name().matches("[\\p{L}_][\\p{L}0-9_]*")) {
            throw name.invalid("is " + name.name() + ", but must be letters, digits and _, with no digit first.");
        }
        ColumnType type = parameter.required("type").oneOf(ColumnType.class);
        return new ParameterDefinition(
                name.name(), type, parameter.optional("default").map(given -> defaultOf(type, given)));
    }

    public boolean isAsOf() {
        return Names.key(name).equals(AS_OF);
    }

    private static ParameterValue defaultOf(ColumnType type, Member given) {
        return ParameterValue.of(type, type == ColumnType.JSON ? given.textOrJson() : given.text())
                .orElseThrow(() -> given.invalid("is not " + ParameterValue.wanted(type) + "."));
    }
}
