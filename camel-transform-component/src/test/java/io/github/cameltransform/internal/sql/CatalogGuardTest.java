package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.internal.sandbox.DuckDbException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The catalog is wrong about a few functions. These tests find any new one when DuckDB is upgraded. */
class CatalogGuardTest {
    private static final SqlParser PARSER = new SqlParser();
    private static final Vetter VETTER = new Vetter(PARSER);

    @AfterAll
    static void close() {
        PARSER.close();
    }

    private static boolean accepted(String expression) {
        return VETTER.vet(
                        PARSER.parse(Snippet.ofStep("s", "select " + expression)),
                        new VettingPolicy(List.of(), List.of(), VettingPolicy.Clock.REFUSED))
                .problems()
                .isEmpty();
    }

    private static List<String> column(String sql) {
        return PARSER.query(sql).stream().map(row -> row.get(0)).toList();
    }

    @Test
    void everyAcceptedFunctionHasBeenReviewed() throws IOException {
        List<String> accepted = Catalog.of(PARSER).functions().keySet().stream()
                .filter(name -> !name.matches("(icu_)?collate_.*") && accepted(identifier(name) + "(1, 2)"))
                .toList();
        List<String> reviewed = List.of(Files.readString(Path.of("src/test/resources/accepted-functions.txt"))
                .strip()
                .split("\\s+", -1));
        assertThat(accepted.stream().map(name -> name.replace(' ', '_')))
                .as(
                        "Look at each new function: if it reads the clock, the session or SQL text, add it to FunctionRules.CORRECTIONS")
                .containsExactlyInAnyOrderElementsOf(reviewed);
    }

    @Test
    void whatTakesNoArgumentAndIsAcceptedIsAConstant() {
        assertThat(
                        column(
                                "select distinct function_name from duckdb_functions() where parameters = [] and varargs is null and function_type = 'scalar'"))
                .filteredOn(name -> accepted(identifier(name) + "()"))
                .containsExactlyInAnyOrder("pi", "map", "list_pack", "list_value");
    }

    @Test
    void theBareWordsAreAllThatBindWithoutAColumn() {
        Set<String> known = new HashSet<>(FunctionRules.SESSION_WORDS);
        known.addAll(PinnedClock.WORDS);
        List<String> words =
                column("select keyword_name from duckdb_keywords() union select function_name from duckdb_functions()");
        Set<String> binding = Stream.concat(words.stream(), known.stream())
                .filter(word -> {
                    try {
                        return !PARSER.query("describe select " + identifier(word))
                                .isEmpty();
                    } catch (DuckDbException noSuchColumn) {
                        return false;
                    }
                })
                .collect(Collectors.toSet());
        assertThat(binding).isEqualTo(known);
    }

    @Test
    void eachCorrectionIsStillNeeded() {
        FunctionRules.CORRECTIONS
                .keySet()
                .forEach(name -> assertThat(Catalog.of(PARSER).functions().get(name))
                        .as(name)
                        .filteredOn(Catalog.Overload::isExpression)
                        .allMatch(overload ->
                                overload.consistent() || overload.definition().matches("'\\w+'")));
    }

    @Test
    void everyMacroFitsInTheMargin() {
        assertThat(Catalog.of(PARSER).functions().values().stream().flatMap(List::stream))
                .allMatch(
                        overload -> !overload.isMacro() || overload.definition().length() < Query.MARGIN - 100);
    }

    @Test
    void theSnapshotIsWhatDuckDbSaysAndServesNoOtherVersion() {
        Catalog live = Catalog.scan(PARSER);

        assertThat(CatalogSnapshot.of(live.version())).contains(live);
        assertThat(CatalogSnapshot.of("v9.9.9")).isEmpty();
    }
}
