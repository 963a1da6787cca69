package io.github.cameltransform.api;

import java.util.List;
import java.util.Optional;

/** How the tests of a recipe or a project fared. There is at least one. Not for implementing: later releases may add methods. */
public interface TestReport {
    /** One test. */
    interface Result {
        /** For a project, it starts with the model's name. */
        String name();

        /** The rows that differ, or the error that came in their place. Empty if the test passed. */
        Optional<String> failure();
    }

    /** In the order in which they are written. */
    List<Result> results();

    boolean passed();

    /** Throws {@link AssertionError} with the text of the report unless every test passed, which fails a test in any framework. */
    void assertPassed();

    /** A line for each test, what is wrong under each that failed, and the counts. */
    @Override
    String toString();
}
