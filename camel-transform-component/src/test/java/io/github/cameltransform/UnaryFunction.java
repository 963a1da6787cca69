package io.github.cameltransform;

import io.github.cameltransform.api.ColumnType;
import io.github.cameltransform.api.SqlFunction;
import java.util.List;
import java.util.function.UnaryOperator;

/** A function of one argument, which has the type that it returns. */
public record UnaryFunction(String name, ColumnType returnType, boolean deterministic, UnaryOperator<Object> body)
        implements SqlFunction {
    @Override
    public List<ColumnType> parameterTypes() {
        return List.of(returnType);
    }

    @Override
    public Object apply(List<Object> arguments) {
        return body.apply(arguments.get(0));
    }
}
