package io.github.cameltransform.internal.plan;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.SqlFunction;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.internal.recipe.ParameterDefinition;
import io.github.cameltransform.internal.recipe.ParameterValue;
import io.github.cameltransform.internal.recipe.RecipeDefinition;
import io.github.cameltransform.internal.runtime.Workspace;
import io.github.cameltransform.internal.sandbox.Sandbox;
import io.github.cameltransform.internal.source.OpenSources;
import io.github.cameltransform.internal.sql.PinnedClock;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Problems;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values of one run's parameters, by their declared names, and the Java functions that it may call. */
public record Arguments(RecipeDefinition recipe, List<SqlFunction> functions, Map<String, ParameterValue> values) {
    private static final int LONGEST_VALUE_SHOWN = 80;

    /** What is given, else the default, else for a pinned clock the start of the run. A parameter may stay without a value. */
    public static Arguments of(
            RecipeDefinition recipe,
            List<SqlFunction> functions,
            Map<String, ?> given,
            Instant start,
            Problems problems) {
        Map<String, Object> unused = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            if (unused.put(Names.key(name), value) != null) {
                problems.add(invalid(name, "is given twice. Names are compared without regard to case; keep one."));
            }
        });
        Map<String, ParameterValue> values = new LinkedHashMap<>();
        for (ParameterDefinition parameter : recipe.parameters()) {
            Optional.ofNullable(unused.remove(Names.key(parameter.name())))
                    .flatMap(value -> problems.attempt(() -> typed(parameter, value)))
                    .or(parameter::defaultValue)
                    .or(() -> recipe.pinnedClock() && parameter.isAsOf()
                            ? Optional.of(typed(parameter, start))
                            : Optional.empty())
                    .ifPresent(value -> values.put(parameter.name(), value));
        }
        unused.keySet()
                .forEach(name -> problems.add(invalid(
                        name,
                        "is given, but the recipe does not declare it. It declares: "
                                + Names.list(recipe.parameterNames()) + ".")));
        return new Arguments(recipe, functions, values);
    }

    public Arguments requireComplete() {
        for (ParameterDefinition parameter : recipe.parameters()) {
            if (!values.containsKey(parameter.name())) {
                throw invalid(
                                parameter.name(),
                                "has no value and no default. Give it in the variable parameter_" + parameter.name()
                                        + ", or with --param " + parameter.name() + "=VALUE.")
                        .exception();
            }
        }
        return this;
    }

    /** A sandbox in which the steps see these values, and a NULL of its type for a parameter that has none. */
    public Sandbox openSandbox(OpenSources sources, Workspace workspace) {
        Sandbox sandbox = workspace.sandboxes().open(sources.fileAccess());
        for (ParameterDefinition parameter : recipe.parameters()) {
            Optional<ParameterValue> value = Optional.ofNullable(values.get(parameter.name()));
            sandbox.setVariable(
                    Names.key(parameter.name()),
                    value.map(ParameterValue::engineType).orElse(ParameterValue.engineType(parameter.type())),
                    value.map(ParameterValue::text));
        }
        functions.forEach(sandbox::register);
        if (recipe.pinnedClock()) {
            PinnedClock.install(sandbox);
        }
        return sandbox;
    }

    private static ParameterValue typed(ParameterDefinition parameter, Object value) {
        return ParameterValue.of(parameter.type(), value).orElseThrow(() -> {
            String text = value.toString();
            String shown = value instanceof CharSequence
                    ? "'" + text.substring(0, Math.min(text.length(), LONGEST_VALUE_SHOWN)) + "'"
                    : "a " + value.getClass().getSimpleName();
            return invalid(
                            parameter.name(),
                            "is " + shown + ", but must be " + ParameterValue.wanted(parameter.type()) + ".")
                    .exception();
        });
    }

    private static TransformError invalid(String name, String predicate) {
        return ErrorCode.RUN_RECIPE_INVALID.error("parameter " + name + " " + predicate);
    }
}
