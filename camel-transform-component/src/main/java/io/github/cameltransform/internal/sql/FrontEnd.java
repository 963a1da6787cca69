package io.github.cameltransform.internal.sql;

import java.util.List;

/** A step that is written in something other than DuckDB's SQL, and has been found sound as far as that goes without data. */
public interface FrontEnd {

    /**
     * One SELECT over the step's input, which has these columns. It is then parsed and vetted like a written one. Throws
     * the step's typed error if it does not fit the columns.
     */
    String toSql(List<SqlType.Field> columns);
}
