package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.Message;

/** {@code transform:check}. A report of problems is a result, not a failure; the headers describe the first. */
final class CheckProducer extends RecipeProducer {
    CheckProducer(TransformEndpoint endpoint) {
        super(endpoint);
    }

    @Override
    void perform(TransformEngine engine, Supplier<Recipe> recipe, RunOptions options, Message message) {
        Replies.report(check(engine, recipe, options), message);
    }

    private static CheckReport check(TransformEngine engine, Supplier<Recipe> body, RunOptions options) {
        Recipe recipe;
        try {
            recipe = body.get();
        } catch (TransformException notARecipe) {
            return new CheckReport(List.of(notARecipe.error()), List.of(), List.of());
        }
        return engine.check(recipe, options);
    }
}
