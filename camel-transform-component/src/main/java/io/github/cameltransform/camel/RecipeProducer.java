package io.github.cameltransform.camel;

import io.github.cameltransform.TransformEngine;
import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Recipe;
import io.github.cameltransform.api.RunOptions;
import io.github.cameltransform.api.TransformException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.jspecify.annotations.Nullable;

/** What the operations on a recipe share: finding the recipe and its data. */
abstract sealed class RecipeProducer extends TransformProducer permits RunProducer, CheckProducer {

    private RunOptions options = RunOptions.defaults();
    private @Nullable Recipe fixedRecipe;

    RecipeProducer(TransformEndpoint endpoint) {
        super(endpoint);
    }

    abstract void perform(TransformEngine engine, Supplier<Recipe> recipe, RunOptions options, Message message);

    @Override
    protected void doStart() throws Exception {
        options = getEndpoint().getConfiguration().toRunOptions();
        // Even without a recipe to vet, so that a bad component option stops the start.
        TransformEngine engine = getEndpoint().engine();
        String location = getEndpoint().getRecipe();
        if (location == null) {
            options = getEndpoint().getConfiguration().withAllowedTables(options);
            return;
        }
        Resource resource = resolve(location);
        Optional<Path> file = Resources.fileOf(resource);
        Recipe recipe = file.map(Recipe::read).orElseGet(() -> read(resource, location));
        engine.vet(recipe);
        fixedRecipe = recipe;
        if (options.sourceRoot().isEmpty()) {
            options = file.map(Path::getParent).map(options::withSourceRoot).orElse(options);
        }
    }

    @Override
    final void perform(TransformEngine engine, Exchange exchange) {
        RunOptions supplied = ExchangeData.withVariables(options, exchange);
        Recipe fixed = fixedRecipe;
        if (fixed == null) {
            perform(engine, () -> ExchangeData.recipe(exchange), supplied, exchange.getMessage());
        } else {
            perform(engine, () -> fixed, ExchangeData.withBody(supplied, exchange), exchange.getMessage());
        }
    }

    private Resource resolve(String location) {
        try {
            return ResourceHelper.resolveMandatoryResource(getEndpoint().getCamelContext(), location);
        } catch (IOException | IllegalArgumentException unknownScheme) {
            throw noRecipeAt(location);
        }
    }

    private static Recipe read(Resource resource, String location) {
        if (!resource.exists()) {
            throw noRecipeAt(location);
        }
        try (InputStream document = resource.getInputStream()) {
            return Recipe.read(document);
        } catch (IOException e) {
            throw ErrorCode.RUN_RECIPE_INVALID
                    .error("the recipe " + location + " cannot be read: " + e.getMessage()
                            + ". Check the recipe option.")
                    .exception();
        }
    }

    private static TransformException noRecipeAt(String location) {
        return ErrorCode.RUN_RECIPE_INVALID
                .error("there is no recipe at " + location
                        + ". Check the recipe option: it starts with classpath: or file:.")
                .exception();
    }
}
