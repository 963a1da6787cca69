package io.github.cameltransform.internal.format.fixed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.lines.Layout;
import io.github.cameltransform.internal.format.spi.FormatOptions;
import io.github.cameltransform.internal.support.Json;
import io.github.cameltransform.internal.support.Texts;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A source's {@code fixed} member. */
record FixedOptions(List<Column> columns, Layout layout, Optional<Charset> encoding) implements FormatOptions.Group {

    static final int MAX_POSITION = 999_999;

    private static final Pattern POSITIONS = Pattern.compile("([1-9]\\d{0,5})(?:-([1-9]\\d{0,5}))?");

    /** Positions count code points from 1, and both ends are included. */
    record Column(String name, int first, int last) {}

    static FixedOptions read(Member member) {
        Member.Members fixed = member.members("columns", "skip", "comment", "footer", "only", "encoding");
        Member listed = fixed.required("columns");
        List<Column> columns = listed.entries(FixedOptions::column);
        if (columns.isEmpty()) {
            throw listed.invalid("is empty. Give each column's name and positions, as in {id: 1-6, name: 7-30}.");
        }
        return new FixedOptions(
                columns, Layout.read("fixed", fixed), fixed.optional("encoding").map(Member::charset));
    }

    List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    ObjectNode toJson(Charset charset) {
        ObjectNode json = Json.object();
        ObjectNode positions = json.putObject("columns");
        columns.forEach(column -> positions.put(column.name(), column.first() + "-" + column.last()));
        return layout.addTo(
                json.put("encoding", charset.name()).put("skip", layout.skip().orElse(0)));
    }

    private static Column column(String name, Member member) {
        if (name.isEmpty() || !Texts.isStorable(name)) {
            throw member.invalid("has a name that is empty or cannot be stored. Rename it.");
        }
        Matcher positions = POSITIONS.matcher(member.text());
        if (positions.matches()) {
            int first = Integer.parseInt(positions.group(1));
            int last = positions.group(2) == null ? first : Integer.parseInt(positions.group(2));
            if (first <= last) {
                return new Column(name, first, last);
            }
        }
        throw member.invalid(
                "is " + member.text() + ", which is no range of positions. Write the first and the last, from 1 to "
                        + MAX_POSITION + ", as in 8-15.");
    }
}
