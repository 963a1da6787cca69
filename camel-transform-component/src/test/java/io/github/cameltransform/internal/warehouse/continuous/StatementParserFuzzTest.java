package io.github.cameltransform.internal.warehouse.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StatementParserFuzzTest {
    private static final List<String> STATEMENTS = List.of(
            "CREATE TABLE IF NOT EXISTS a.\"b c\" (k String NOT NULL, d decimal(9,2), PRIMARY KEY (k)) SETTINGS mode = 'keyed'",
            "CREATE TRANSFORM t INTO q AS SELECT 'é' || s AS s FROM main.\"x\" y WHERE p > 0 SETTINGS start = 'latest'",
            "INSERT INTO t (a, b) VALUES (1, ';'), (2, $$x$$)",
            "DELETE FROM t WHERE k IN (SELECT name FROM system.transforms)",
            "ALTER TRANSFORM t PAUSE",
            "DROP SUBSCRIBER IF EXISTS s ON t",
            "SHOW CREATE TRANSFORM t");

    @Test
    void anyTextIsAStatementOrATypedError() {
        Random random = new Random(5);
        int accepted = 0;
        try (SqlParser sql = new SqlParser()) {
            StatementParser parser = new StatementParser(
                    new Vetter(sql),
                    VettingPolicy.ofDatabase(VettingPolicy.OwnFunctions.NONE),
                    VettingPolicy.OwnFunctions.NONE);
            for (int i = 0; i < 2000; i++) {
                StringBuilder text = new StringBuilder(STATEMENTS.get(i % STATEMENTS.size()));
                for (int edits = random.nextInt(4); edits > 0; edits--) {
                    int at = random.nextInt(text.length());
                    text.replace(
                            at, at + random.nextInt(4), String.valueOf("()'\",.= -*$\né".charAt(random.nextInt(13))));
                }
                try {
                    Fragment statement = Fragment.of(text.toString());
                    parser.parse(statement, new Snippet("statement 1", Optional.empty(), statement.text()));
                    accepted++;
                } catch (TransformException refused) {
                    assertThat(refused.error().detail()).as("%s", text).startsWith("statement 1");
                }
            }
        }
        assertThat(accepted).isBetween(500, 1500);
    }
}
