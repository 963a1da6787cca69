package io.github.cameltransform.internal.format.values;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** True or false, in the words that SQL's cast knows. */
record BooleanType() implements ValueType {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

    @Override
    public SqlType type() {
        return SqlType.BOOLEAN;
    }

    @Override
    public @Nullable String normalized(Cell cell) {
        String word = Names.key(Texts.withoutSpaces(cell.text()));
        return TRUE.contains(word) ? "true" : FALSE.contains(word) ? "false" : null;
    }

    @Override
    public String misfit(Cell cell) {
        return "is not true or false";
    }

    @Override
    public boolean isCastable(CharSequence text) {
        String word = Names.key(text.toString());
        return TRUE.contains(word) || FALSE.contains(word);
    }
}
