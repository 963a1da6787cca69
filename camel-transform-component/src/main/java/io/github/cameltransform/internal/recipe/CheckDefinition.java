package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Member;
import java.util.Locale;

/** A check as the recipe states it. */
public record CheckDefinition(String assertion, OnFailure onFailure) {
    public enum OnFailure {
        FAIL,
        WARN,
        REJECT;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static CheckDefinition read(Member member) {
        if (!member.isMapping()) {
            return new CheckDefinition(member.name().strip(), OnFailure.FAIL);
        }
        Member.Members check = member.members("assert", "on_failure");
        return new CheckDefinition(
                check.required("assert").name().strip(),
                check.optional("on_failure")
                        .map(given -> given.oneOf(OnFailure.class))
                        .orElse(OnFailure.FAIL));
    }
}
