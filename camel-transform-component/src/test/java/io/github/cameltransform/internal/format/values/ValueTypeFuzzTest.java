package io.github.cameltransform.internal.format.values;

import static io.github.cameltransform.internal.support.Quote.literal;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever passes the quick test of a file that is read in place, DuckDB must read as our own reader does. */
class ValueTypeFuzzTest {
    private static final String DAMAGE = "0000123456789  +-.,:/_eETZx";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        BIGINT | .  | | 9223372036854775807 ~ -9223372036854775808 ~ +007 ~ 12 ~ 0000000000000000000000001
        TINYINT | ,. | | 127 ~ -128 ~ 0.100
        BIGINT | ,. | | 1.234.567 ~ -12.000
        DECIMAL(9,2) | .  | | 9999999.99 ~ -.5 ~ 5. ~ 1.50000000000000000000000000000000000000000000 ~ 1e2 ~ 00000000000000000000000000000000000000001
        DECIMAL(4,4) | ,. | | 0,1234 ~ ,5 ~ -0
        DECIMAL(38,10) | '. ' | | 1 234 567.25 ~ 9999999999999999999999999999.9999999999
        DECIMAL(18,0) | ., | | 999,999,999,999,999,999 ~ 1.0
        DOUBLE | ,. | | 1.234,5 ~ -0 ~ 1e308 ~ 4,9e-324 ~ 0,10000000000000001 ~ NaN ~ -inf ~ +Infinity ~ ,5e+3 ~ 5,
        DOUBLE | .  | | 9007199254740992 ~ 1.e5 ~ 0.30000000000000004 ~ 0e999
        BOOLEAN | .  | | TRUE ~ f ~ Yes ~ n ~ 1 ~ 0
        DATE | .  | | 2024-02-29 ~ 0001/1/1 ~ 9999-12-31 00:00 ~ 2024-03-01T0:00:00.000Z
        TIMESTAMP | .  | | 2024-03-01 ~ 2024-03-01T23:59:59.999999 ~ 2024/3/1 1:05 ~ 1500-01-01 10:00:00.1234560
        TIMESTAMP WITH TIME ZONE | .  | | 2024-03-01T10:00:00.5+01:00 ~ 2024-03-01 10:00:00-0530 ~ 2024-03-01T10:00Z ~ 1500-03-01 10:00:00+15 ~ 2024-03-01
        DATE | .  | %d.%m.%Y | 29.02.2024 ~ 1.3.0001
        DATE | .  | %Y%m%d | 20240229
        DATE | .  | %Y-%m | 2024-02
        DATE | .  | %a, %-d %b %y | Fri, 1 mar 24 ~ wed,  1  JAN  69
        DATE | .  | %A %B %d %Y | Friday March 1 2024 ~ friday MAY 3 2024
        TIMESTAMP | .  | %m/%d/%Y %I:%M %p | 3/1/2024 12:05 AM ~ 03/01/2024 1:5 pm
        TIMESTAMP WITH TIME ZONE | .  | %d.%m.%Y %T.%f%z | 01.03.2024 10:00:00.25+01:00 ~ 01.03.1500 1:2:3.000001-0130 ~ 01.03.2024 10:00:00.0Z
        TIMESTAMP WITH TIME ZONE | .  | %Y%m%d%H%M%S%g | 20240301100000123 ~ 15000301235959000
        """)
    void bothReadingsGiveOneValue(String name, String marks, String format, String samples) {
        Spelling spelling = new Spelling(
                marks.charAt(0),
                Optional.of(marks).filter(both -> both.length() > 1).map(both -> both.charAt(1)),
                Optional.empty());
        ValueType type = ValueType.of(
                SqlType.parse(name), spelling, Optional.ofNullable(format).map(DateFormat::new));
        Random random = new Random(1);
        Set<String> texts = new TreeSet<>();
        for (String sample : samples.split(" ~ ", -1)) {
            for (int i = 0; i < 1500; i++) {
                StringBuilder text = new StringBuilder(sample);
                for (int edits = i % 4; edits > 0; edits--) {
                    int at = random.nextInt(text.length() + 1);
                    text.replace(
                            at,
                            at + random.nextInt(2),
                            random.nextInt(4) == 0 ? "" : "" + DAMAGE.charAt(random.nextInt(DAMAGE.length())));
                }
                texts.add(text.toString());
            }
        }
        List<List<String>> castable = new ArrayList<>();
        for (String text : texts) {
            Cell cell = new Cell(Cell.Kind.UNTYPED, text);
            String normalized = type.normalized(cell);
            if (normalized == null) {
                assertThat(type.isCastable(text)).as(text).isFalse();
                assertThat(type.misfit(cell)).matches("(is|has) .*");
            } else if (type.isCastable(text)) {
                castable.add(List.of(text, normalized));
            }
        }
        assertThat(castable).hasSizeBetween(5, texts.size() - 5);
        try (Sandbox sandbox = Sandbox.withoutFiles()) {
            assertThat(sandbox.query(
                            "select * from (select pair[1], try(%s)::varchar as spelled, (%s)::varchar as normalized from (select unnest(%s::json::varchar[][]) as pair)) where spelled is distinct from normalized limit 8"
                                    .formatted(
                                            type.castAsSpelled("pair[1]"),
                                            type.cast("pair[2]"),
                                            literal(Json.text(castable)))))
                    .isEmpty();
        }
    }
}
