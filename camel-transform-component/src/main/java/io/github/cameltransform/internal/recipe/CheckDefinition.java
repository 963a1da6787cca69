package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Member;
import java.util.Locale;
import java.util.Optional;

/** A check as the recipe states it. Its column and its message are what the sender of a rejected row is told. */
public record CheckDefinition(
        String assertion, OnFailure onFailure, Optional<String> column, Optional<String> message) {
    public CheckDefinition(String assertion, OnFailure onFailure) {
        this(assertion, onFailure, Optional.empty(), Optional.empty());
    }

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
        Member.Members check = member.members("assert", "on_failure", "column", "message");
        return new CheckDefinition(
                check.required("assert").name().strip(),
                check.optional("on_failure")
                        .map(given -> given.oneOf(OnFailure.class))
                        .orElse(OnFailure.FAIL),
                check.optional("column").map(Member::name),
                check.optional("message").map(Member::name));
    }
}
