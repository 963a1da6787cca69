package io.github.cameltransform.internal.format.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Json;
import java.nio.charset.Charset;
import java.util.stream.Stream;

/** How a table's CSV is spelled for a receiver that cannot take the usual one. */
public record CsvSpelling(
        char delimiter, char decimalSeparator, boolean crlf, Charset encoding, boolean bom, boolean header) {
    public static CsvSpelling read(Member member) {
        Member.Members csv = member.members("delimiter", "decimal_separator", "line_end", "encoding", "bom", "header");
        Charset encoding = csv.optional("encoding").map(CsvSpelling::encoding).orElse(UTF_8);
        boolean bom = csv.optional("bom").map(Member::flag).orElse(false);
        if (bom && !encoding.newEncoder().canEncode('\uFEFF')) {
            throw csv.required("bom").invalid("is true, but " + encoding + " has no byte-order mark. Leave it out.");
        }
        return new CsvSpelling(
                csv.optional("delimiter").map(CsvSpelling::delimiter).orElse(','),
                csv.optional("decimal_separator")
                        .map(mark -> mark.oneOf(".", ",").charAt(0))
                        .orElse('.'),
                csv.optional("line_end")
                        .filter(end -> end.oneOf("lf", "crlf").equals("crlf"))
                        .isPresent(),
                encoding,
                bom,
                csv.optional("header").map(Member::flag).orElse(true));
    }

    /** As a recipe states it. */
    public ObjectNode toJson() {
        return Json.object()
                .put("delimiter", String.valueOf(delimiter))
                .put("decimal_separator", String.valueOf(decimalSeparator))
                .put("line_end", crlf ? "crlf" : "lf")
                .put("encoding", encoding.name())
                .put("bom", bom)
                .put("header", header);
    }

    private static char delimiter(Member member) {
        if (!member.text().matches("[^\"\\r\\n\\x{10000}-\\x{10FFFF}]")) {
            throw member.invalid("must be one character, other than a quote or a line break. Write a tab as \"\\t\".");
        }
        return member.text().charAt(0);
    }

    private static Charset encoding(Member member) {
        return Charset.availableCharsets().values().stream()
                .filter(Charset::canEncode)
                .filter(known -> Stream.concat(Stream.of(known.name()), known.aliases().stream())
                        .anyMatch(member.text()::equalsIgnoreCase))
                .findFirst()
                .orElseThrow(() -> member.invalid("is " + member.text()
                        + ", which Java cannot write. Name an encoding such as UTF-8 or windows-1252."));
    }
}
