package io.github.cameltransform.internal.support;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds each CSV record as a list of cells that know whether they were quoted. A blank line is one empty cell. */
public abstract class CsvCollector<C, R> extends CsvCallbackHandler<R> {
    private List<@Nullable C> cells = new ArrayList<>();

    protected abstract @Nullable C cell(String text, boolean quoted);

    protected abstract R row(List<@Nullable C> cells);

    @Override
    protected void beginRecord(long startingLine) {
        cells = new ArrayList<>(cells.size());
    }

    @Override
    protected final void addField(char[] buffer, int offset, int length, boolean quoted) {
        cells.add(cell(new String(buffer, offset, length), quoted));
    }

    @Override
    protected final void setEmpty() {
        cells.add(cell("", false));
    }

    @Override
    protected final void setComment(char[] buffer, int offset, int length) {
        throw new IllegalStateException("comments are off");
    }

    @Override
    protected final RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected final int getFieldCount() {
        return cells.size();
    }

    @Override
    protected final R buildRecord() {
        return row(cells);
    }
}
