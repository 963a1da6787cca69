package io.github.cameltransform.internal.lineage;

import java.util.List;
import java.util.Set;

/**
 * What a macro's parameter stands for. DuckDB pastes the argument into the body, where the body's own tables can capture
 * its names.
 *
 * @param feeds as the caller means it
 * @param words the keys of the tables and columns that it names once it is pasted
 * @param isPositional whether it holds a reference such as #1, which any table captures
 */
record MacroArgument(Feeds feeds, Set<String> words, boolean isPositional) {
    static MacroArgument of(Feeds feeds) {
        return new MacroArgument(feeds, Set.of(), false);
    }

    /** Where these are the tables in sight. */
    Feeds feedsAmong(List<From.Table> tables) {
        Feeds captured = Feeds.allOf(tables.stream()
                .flatMap(table -> isPositional || words.contains(table.name())
                        ? table.shape().slots().stream()
                        : words.stream().flatMap(word -> table.shape().candidates(word).stream()))
                .map(Slot::feeds)
                .toList());
        return feeds.origins().containsAll(captured.origins())
                ? feeds
                : feeds.plus(captured).inDoubt();
    }
}
