package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.CheckReport;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import org.apache.camel.Message;

/** {@code transform:check}. A report of problems is a result, not a failure; the headers describe the first. */
final class CheckProducer extends RecipeProducer {
    CheckProducer(TransformEndpoint endpoint) {
        super(endpoint);
    }

    @Override
    void perform(TransformEngine engine, Recipe recipe, RunOptions options, Message message) {
        CheckReport report = engine.check(recipe, options);
        report.problems().stream().findFirst().ifPresent(first -> Replies.describe(first, message));
        Replies.json(report, message);
    }
}
