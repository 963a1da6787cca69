package io.github.cameltransform.internal.format.json;

import com.fasterxml.jackson.core.JsonToken;
import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.format.spi.InputRow;
import io.github.cameltransform.internal.format.tree.CarriedRows;
import io.github.cameltransform.internal.support.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows the path of the rows and the carried paths through a document in one pass, and skips all else. */
final class JsonWalk {
    private static final int[] NONE = {};

    private final JsonPath path;
    private final PathMatch records;
    private final List<JsonOptions.Carry> carry;
    private final List<PathMatch> carryMatches;
    private final CarriedRows carried;
    private final JsonRows rows;
    private final int[] allCarried;
    private final boolean leadsToOneValue;
    /** Rows, nulls in their place, and empty arrays on the way to them. */
    private long finds;

    private long nulls;
    private long linesWithout;

    JsonWalk(JsonPath path, List<JsonOptions.Carry> carry, CarriedRows carried, JsonRows rows) {
        this.path = path;
        this.records = new PathMatch(path);
        this.carry = carry;
        this.carryMatches =
                carry.stream().map(column -> new PathMatch(column.path())).toList();
        this.carried = carried;
        this.rows = rows;
        this.leadsToOneValue =
                path.length() > 0 && path.steps().stream().noneMatch(JsonPath.Wildcard.class::isInstance);
        this.allCarried = IntStream.range(0, carry.size()).toArray();
    }

    /** Takes a document, or a line of NDJSON. */
    void document(JsonInput input) throws IOException {
        long before = finds;
        visit(input, 0, true, allCarried);
        linesWithout += finds == before ? 1 : 0;
    }

    boolean lacksRecords() {
        return records.isLacking();
    }

    /** Only rows need their carried values, so a document without rows lacks none. */
    Optional<JsonOptions.Carry> lackingCarry() {
        return IntStream.of(allCarried)
                .filter(i -> rows.count() > 0 && carryMatches.get(i).isLacking())
                .mapToObj(carry::get)
                .findFirst();
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (nulls > 0) {
            warnings.add(path + " is null in " + Names.counted(nulls, "place") + ", which gave no row");
        }
        if (linesWithout > 0) {
            warnings.add("there is no " + path + " in " + Names.counted(linesWithout, "line") + ", which gave no row");
        }
        return warnings;
    }

    /**
     * Takes the value that the input stands at.
     *
     * @param toRows whether the path of the rows leads here
     * @param columns the carried columns whose paths lead here
     */
    private void visit(JsonInput input, int depth, boolean toRows, int[] columns) throws IOException {
        boolean isRow = toRows && records.endsAt(depth);
        if (columns.length > 0 && (isRow || endsAny(columns, depth))) {
            capture(input, depth, toRows, columns);
        } else if (isRow) {
            row(input);
        } else {
            descend(input, depth, toRows, columns);
        }
        if (toRows) {
            carried.endRecord(depth);
        }
    }

    private boolean endsAny(int[] columns, int depth) {
        for (int column : columns) {
            if (carryMatches.get(column).endsAt(depth)) {
                return true;
            }
        }
        return false;
    }

    private void row(JsonInput input) throws IOException {
        finds++;
        if (input.token() == JsonToken.VALUE_NULL) {
            nulls++;
        } else if (input.token() == JsonToken.START_ARRAY && leadsToOneValue) {
            throw new Misfit(input.line(), path + " is an array, and [*] after it would make its items the rows.");
        } else {
            rows.add(input);
        }
    }

    // A value that several paths want is taken whole, and each of the others reads its text.
    private void capture(JsonInput input, int depth, boolean toRows, int[] columns) throws IOException {
        input.startRow();
        InputRow origin = toRows && carried.tracksRows() ? input.track() : InputRow.UNTRACKED;
        Cell value = input.storableCell();
        InputRow spelled = InputRow.of(origin.line(), origin.text());
        input.untrack();
        int[] further = NONE;
        for (int column : columns) {
            if (!carryMatches.get(column).endsAt(depth)) {
                further = with(further, column);
            } else if (carried.isSet(column)) {
                throw input.invalid("a key on the way to " + carry.get(column).path() + " is there twice. Keep one.");
            } else {
                carried.set(column, value);
            }
        }
        boolean isRow = toRows && records.endsAt(depth);
        int[] inside = further;
        if (inside.length > 0 || (toRows && !isRow)) {
            again(input, value, spelled, part -> descend(part, depth, toRows && !isRow, inside));
        }
        if (isRow) {
            again(input, value, spelled, this::row);
        }
    }

    // The input still stands at a plain value.
    private static void again(JsonInput input, @Nullable Cell value, InputRow spelled, JsonInput.ValueReader reader)
            throws IOException {
        if (value != null && value.kind() == Cell.Kind.JSON) {
            input.reread(value, spelled, reader);
        } else {
            reader.read(input);
        }
    }

    private void descend(JsonInput input, int depth, boolean toRows, int[] columns) throws IOException {
        JsonToken start = input.token();
        if (toRows) {
            records.arrive(depth);
            // An object beside an array of rows describes them. One in the array's place would be a row that is lost.
            if (start == JsonToken.START_OBJECT && path.step(depth) == JsonPath.Wildcard.ITEMS && !isItem(depth)) {
                throw new Misfit(
                        input.line(),
                        path.first(depth) + " is an object, but " + path
                                + " needs an array there (.* takes an object's values).");
            }
        }
        for (int column : columns) {
            carryMatches.get(column).arrive(depth);
            if (start == JsonToken.VALUE_NULL) {
                carryMatches.get(column).acceptNull(depth);
            }
        }
        if (!start.isStructStart()) {
            return;
        }
        long item = 0;
        for (; ; item++) {
            String key = start == JsonToken.START_OBJECT ? input.nextKey() : null;
            if (start == JsonToken.START_OBJECT && key == null) {
                break;
            }
            if (input.next() == JsonToken.END_ARRAY) {
                break;
            }
            member(input, depth, toRows && records.takes(depth, key, item), taking(columns, depth, key, item));
        }
        if (item == 0) {
            finds += toRows && records.acceptsEmpty(depth, start) ? 1 : 0;
            for (int column : columns) {
                carryMatches.get(column).acceptsEmpty(depth, start);
            }
        }
    }

    private boolean isItem(int depth) {
        return depth > 0
                && (path.step(depth - 1) == JsonPath.Wildcard.ITEMS || path.step(depth - 1) instanceof JsonPath.Index);
    }

    private void member(JsonInput input, int depth, boolean toRows, int[] columns) throws IOException {
        if (toRows || columns.length > 0) {
            visit(input, depth + 1, toRows, columns);
        } else {
            input.skip();
        }
    }

    private int[] taking(int[] columns, int depth, @Nullable String key, long item) {
        int[] taking = NONE;
        for (int column : columns) {
            if (carryMatches.get(column).takes(depth, key, item)) {
                taking = with(taking, column);
            }
        }
        return taking;
    }

    private static int[] with(int[] columns, int column) {
        int[] more = Arrays.copyOf(columns, columns.length + 1);
        more[columns.length] = column;
        return more;
    }
}
