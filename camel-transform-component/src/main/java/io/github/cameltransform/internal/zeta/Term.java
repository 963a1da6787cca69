package io.github.cameltransform.internal.zeta;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** An expression that has been read, and has its SQL and type once the columns are known. */
interface Term {
    Value over(Columns columns);

    static Term constant(Value value) {
        return columns -> value;
    }

    static List<Value> all(List<Term> terms, Columns columns) {
        List<Value> values = new ArrayList<>();
        for (Term term : terms) {
            values.add(term.over(columns));
        }
        return values;
    }

    default Term map(UnaryOperator<Value> operation) {
        return columns -> operation.apply(over(columns));
    }
}
