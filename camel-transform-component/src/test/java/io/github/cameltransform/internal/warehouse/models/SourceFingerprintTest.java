package io.github.cameltransform.internal.warehouse.models;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cameltransform.internal.document.Document;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Problems;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SourceFingerprintTest {
    @Test
    void anOptionOrAValueThatItDoesNotKnowCounts() {
        assertThat(Stream.of(
                                "",
                                "later: 1",
                                "later: 2",
                                "later: {a: 1}",
                                "later: {a: 2}",
                                "csv: {later: 1}",
                                "xlsx: {later: 1}",
                                "csv: {header: 2}",
                                "csv: {header: [a]}",
                                "csv: {encoding: later}",
                                "xlsx: {range: 'A5:F'}",
                                "columns: {a: date}",
                                "pages: [{path: a}]",
                                "pages: [{path: a, later: 1}]")
                        .map(SourceFingerprintTest::of))
                .doesNotHaveDuplicates();
    }

    @Test
    void neitherOrderNorWhatIsLeftEmptyCounts() {
        assertThat(of("a: 1, b: 2")).isEqualTo(of("b: 2, a: 1, later: ~, csv: {}, description: words"));
    }

    private static String of(String members) {
        return SourceFingerprint.ofSource(Member.root(new Document("{name: s, " + members + "}"), new Problems())
                .orElseThrow());
    }
}
