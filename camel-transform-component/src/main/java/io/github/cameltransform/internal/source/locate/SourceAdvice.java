package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.format.Formats;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The readers' errors name members of a declared source. Data that comes without one needs to be told where they go. */
public enum SourceAdvice {
    MESSAGE(
            "Only a recipe's source has "
                    + String.join(", ", Formats.optionsReaders().keySet()).replaceFirst(", (?=\\w+$)", " and ")
                    + " members, so read this data with a recipe.",
            "Here the format is inputFormat (--input-format)."),
    SEED(
            "A seed has no such members, so move the file out of seeds/, and declare it under sources in project.yml.",
            "A seed's format is its file's extension.");

    private static final Pattern MEMBER =
            Pattern.compile(" (" + String.join("|", Formats.optionsReaders().keySet()) + ")\\.[a-z]");
    private static final Pattern FORMAT = Pattern.compile("[Ss]tate (its |the source's )?format");

    private final String onMembers;
    private final String onFormat;

    SourceAdvice(String onMembers, String onFormat) {
        this.onMembers = onMembers;
        this.onFormat = onFormat;
    }

    public <T> T addedTo(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (TransformException failure) {
            TransformError error = failure.error();
            String advice = (MEMBER.matcher(error.detail()).find() ? " " + onMembers : "")
                    + (FORMAT.matcher(error.detail()).find() ? " " + onFormat : "");
            throw error.source().isEmpty() || advice.isEmpty()
                    ? failure
                    : error.withDetail(error.detail() + advice).exception();
        }
    }
}
