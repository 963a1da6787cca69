package io.github.cameltransform.internal.format.xml;

import static java.util.Objects.requireNonNullElseGet;

import io.github.cameltransform.internal.format.lines.Line;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.spi.RowSink;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.format.spi.SourceFile;
import io.github.cameltransform.internal.format.tree.CarriedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one page from what {@link XmlScan} wrote of it. */
final class XmlRows implements ElementValues.Members, InputRow {
    private final XmlOptions options;
    private final Shape shape;
    private final List<Shape> carriers;
    private final SourceErrors errors;
    private final CarriedRows sink;

    /** Each member's place in a row, with the row's own text last. It is -1 until this page has had the member. */
    private final int[] places;

    private final List<@Nullable Cell> row = new ArrayList<>();
    private final BitSet given = new BitSet();
    private final Map<Shape, ElementValues.Array> arrays = new LinkedHashMap<>();
    private final ElementValues.@Nullable Array[] carriedArrays;
    private final ElementTexts texts;
    private long line;
    private long start;
    private long end;

    XmlRows(XmlOptions options, Shape shape, List<Shape> carriers, SourceFile page, RowSink sink) {
        this.options = options;
        this.shape = shape;
        this.carriers = carriers;
        this.errors = page.errors();
        this.texts = new ElementTexts(page);
        this.sink = new CarriedRows(
                options.carry().stream()
                        .map(column -> new CarriedRows.Column(column.column(), column.depth()))
                        .toList(),
                "xml.carry",
                sink,
                errors,
                page.workspace());
        places = new int[shape.members().size() + 1];
        Arrays.fill(places, -1);
        carriedArrays = new ElementValues.Array[carriers.size()];
    }

    void replay(TokenSpool spool) {
        try (sink;
                texts) {
            while (true) {
                Tokens in = spool.reader();
                switch (in.next()) {
                    case XmlPages.ROW -> row(in);
                    case XmlPages.CARRIED -> carried(in.next(), in);
                    case XmlPages.END_OF_RECORD -> endRecord(in.next());
                    default -> {
                        return;
                    }
                }
            }
        }
    }

    private void row(Tokens in) {
        line = in.nextLong();
        start = in.nextLong();
        String text = ElementValues.read(shape, in, this);
        end = in.nextLong();
        if (!arrays.isEmpty()) {
            arrays.forEach((member, items) -> put(member.index(), new Cell(Cell.Kind.JSON, items.json())));
            arrays.clear();
        }
        if (text != null && !text.trim().isEmpty()) {
            put(places.length - 1, new Cell(Cell.Kind.UNTYPED, text));
        }
        sink.add(row, this);
        row.clear();
        given.clear();
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public @Nullable String text() {
        return sink.rejects() ? texts.between(start, end) : null;
    }

    @Override
    public void accept(Shape member, @Nullable String value) {
        if (member.isArray()) {
            placeOf(member.index());
            arrays.computeIfAbsent(member, first -> new ElementValues.Array()).add(member, value);
        } else {
            put(member.index(), ElementValues.cell(member, value));
        }
    }

    private void put(int member, @Nullable Cell cell) {
        int place = placeOf(member);
        if (given.get(place)) {
            throw errors.invalidAt(
                    line,
                    "two columns are named " + nameOf(member)
                            + ". Names are compared without regard to case; rename one.");
        }
        given.set(place);
        while (row.size() <= place) {
            row.add(null);
        }
        row.set(place, cell);
    }

    private int placeOf(int member) {
        if (places[member] < 0) {
            places[member] = sink.column(nameOf(member));
        }
        return places[member];
    }

    private String nameOf(int member) {
        return member == places.length - 1
                ? shape.textName()
                : shape.nameOf(shape.members().get(member));
    }

    private void carried(int column, Tokens in) {
        Shape carried = carriers.get(column).members().get(0);
        XmlOptions.Carried option = options.carry().get(column);
        String value = option.isAttribute() ? in.nextText() : ElementValues.value(carried, in);
        if (!carried.isArray()) {
            sink.set(column, ElementValues.cell(carried, value));
            return;
        }
        ElementValues.Array items = requireNonNullElseGet(carriedArrays[column], ElementValues.Array::new);
        carriedArrays[column] = items;
        items.add(carried, value);
        if (items.length() > Line.MAX_CHARACTERS) {
            throw errors.invalid("has more than " + Line.MAX_CHARACTERS + " characters at " + option.path()
                    + " to carry to one row. Leave " + option.column() + " out of xml.carry.");
        }
    }

    private void endRecord(int depth) {
        for (int i = 0; i < carriedArrays.length; i++) {
            ElementValues.Array items = carriedArrays[i];
            if (items != null && options.carry().get(i).depth() == depth) {
                sink.set(i, new Cell(Cell.Kind.JSON, items.json()));
                carriedArrays[i] = null;
            }
        }
        sink.endRecord(depth);
    }
}
