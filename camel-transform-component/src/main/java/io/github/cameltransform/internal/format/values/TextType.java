package io.github.cameltransform.internal.format.values;

import io.github.cameltransform.internal.format.spi.Cell;
import io.github.cameltransform.internal.sql.SqlType;

/** A string, or the bytes of one in UTF-8. Any cell fits. */
record TextType(SqlType type) implements ValueType {
    @Override
    public String normalized(Cell cell) {
        return cell.text();
    }

    @Override
    public String misfit(Cell cell) {
        return "is not text";
    }

    @Override
    public String cast(String text) {
        return type.equals(SqlType.BLOB) ? "encode(" + text + ")" : text;
    }

    @Override
    public boolean isCastable(CharSequence text) {
        return true;
    }
}
