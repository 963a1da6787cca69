package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.internal.support.Names;
import java.util.Set;

/** The words and signs with which files mark a missing value. */
public final class MissingValues {
    private static final int LONGEST = 7;
    private static final Set<String> MARKERS = Set.of(
            "", "na", "n/a", "n.a.", "#n/a", "(na)", "<na>", "nd", "n/d", "n.d.", "k.a.", "nan", "null", "(null)",
            "nil", "none", "missing", "m", "\\n", "-", "--", "---", "–", "—", "?", ".", "..", "...", "…", ":", "(d)",
            "(x)", "[c]", "[x]", "[z]");

    private MissingValues() {}

    /** It may be a value all the same: M is also a size, and NA is Namibia. */
    public static boolean isMarker(String text) {
        return text.length() <= LONGEST && MARKERS.contains(Names.key(text));
    }
}
