package io.github.cameltransform.internal.columns;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TargetType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The two readers of types: Teckel's spelling, and DuckDB's. */
class TypeSpellingFuzzTest {
    private static final List<String> SCALARS = List.of("string", "LONG", "timestamp", "decimal(9, 2)", "binary");
    private static final List<String> NAMES = List.of("a", "select", "`a, b`", "`\"x) [`", "`it's`", "é");

    private static String type(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
            case 1 -> "array<" + type(random, depth - 1) + ">";
            case 2 -> "map< " + type(random, 0) + "," + type(random, depth - 1) + ">";
            default ->
                "struct<" + NAMES.get(random.nextInt(NAMES.size())) + ": " + type(random, depth - 1) + ", z:"
                        + type(random, depth - 1) + ">";
        };
    }

    @Test
    void whatIsAcceptedIsATypeThatDuckDbGivesBack() {
        Random random = new Random(7);
        List<SqlType> accepted = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            StringBuilder text = new StringBuilder(type(random, 3));
            accepted.add(TargetType.parse(text.toString()).orElseThrow());
            text.setCharAt(random.nextInt(text.length()), "<>(),:` 9-'\"".charAt(random.nextInt(12)));
            TargetType.parse(text.toString()).ifPresent(accepted::add);
        }

        try (Sandbox sandbox = Sandbox.withoutFiles()) {
            assertThat(sandbox.query(accepted.stream()
                            .map(type -> "null::" + type.sql())
                            .collect(joining(", ", "describe select ", ""))))
                    .map(row -> SqlType.parse(row.get(1)))
                    .isEqualTo(accepted);
        }
    }

    @Test
    void endlessNestingIsNoType() {
        assertThat(TargetType.parse("array<".repeat(100_000))).isEmpty();
    }
}
