package io.github.cameltransform.internal.document;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformError;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.support.Position;

/** The text of a recipe or a project's file, which gives its tree and makes the errors that point into it. */
public record Document(String text, String subject) {

    public Document(String text) {
        this(text, "the recipe");
    }

    public Node parse() {
        if (!text.stripLeading().startsWith("{")) {
            return YamlTree.parse(this);
        }
        try {
            return JsonTree.parse(this);
        } catch (TransformException notJson) {
            // YAML's flow style starts with a brace too.
            try {
                return YamlTree.parse(this);
            } catch (TransformException notYaml) {
                throw notJson;
            }
        }
    }

    TransformError invalid(Position position, String detail) {
        return position.mark(ErrorCode.RUN_RECIPE_INVALID.error(detail), text);
    }

    TransformException malformed(String syntax, Position position, String cause) {
        return invalid(position, subject + " is not valid " + syntax + " at " + position + ": " + cause)
                .exception();
    }

    void requireDepth(int depth, Position position) {
        if (depth > Node.MAX_DEPTH) {
            throw pastCeiling(position, "passes the nesting ceiling of " + Node.MAX_DEPTH + " levels");
        }
    }

    TransformException pastCeiling(Position position, String what) {
        TransformError error = ErrorCode.TRANSFORM_LIMIT_EXCEEDED
                .error(subject + " " + what + " at " + position + ". Simplify it.")
                .withStage(Stage.RECIPE);
        return position.mark(error, text).exception();
    }
}
