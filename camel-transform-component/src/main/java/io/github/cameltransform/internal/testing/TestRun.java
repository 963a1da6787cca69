package io.github.cameltransform.internal.testing;

import io.github.cameltransform.api.Limits;
import io.github.cameltransform.api.TestReport;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.Supervisor;
import io.github.cameltransform.internal.runtime.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The results of some tests. */
public record TestRun(List<TestReport.Result> results) implements TestReport {
    private record Verdict(String name, Optional<String> failure) implements TestReport.Result {}

    /** Each test is a run of its own, with its own ceilings, and leaves nothing for the next. */
    public static TestReport of(Supervisor supervisor, Limits limits, Function<Workspace, List<TestCase>> reader) {
        List<TestReport.Result> results = new ArrayList<>();
        for (TestCase test : supervisor.run(limits, reader)) {
            try {
                results.add(new Verdict(test.name(), supervisor.run(limits, test.trial())));
            } catch (TransformException e) {
                // Being stopped says nothing about the test.
                if (e.error().retryable()) {
                    throw e;
                }
                results.add(new Verdict(
                        test.name(),
                        Optional.of(e.error()
                                + e.error().excerpt().map(lines -> "\n" + lines).orElse(""))));
            }
        }
        return new TestRun(List.copyOf(results));
    }

    @Override
    public boolean passed() {
        return failures() == 0;
    }

    @Override
    public void assertPassed() {
        if (!passed()) {
            throw new AssertionError("\n" + this);
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (TestReport.Result result : results) {
            text.append(result.failure().isPresent() ? "FAIL  " : "ok    ")
                    .append(result.name().replaceAll("\\p{Cc}", " "))
                    .append('\n')
                    .append(result.failure().map(failure -> failure.indent(6)).orElse(""));
        }
        return text.append(results.size() - failures() + " passed, " + failures() + " failed")
                .toString();
    }

    private long failures() {
        return results.stream().filter(result -> result.failure().isPresent()).count();
    }
}
