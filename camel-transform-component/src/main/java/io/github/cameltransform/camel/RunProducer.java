package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import java.util.function.Supplier;
import org.apache.camel.Message;

/** {@code transform:run}. */
final class RunProducer extends RecipeProducer {
    RunProducer(TransformEndpoint endpoint) {
        super(endpoint);
    }

    @Override
    void perform(TransformEngine engine, Supplier<Recipe> recipe, RunOptions options, Message message) {
        Replies.table(engine.run(recipe.get(), options), message);
    }
}
