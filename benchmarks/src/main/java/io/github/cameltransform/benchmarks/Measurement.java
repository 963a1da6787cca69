package io.github.cameltransform.benchmarks;

import java.time.Duration;

/** The median times of a comparison's two sides. */
record Measurement(Comparison comparison, String workload, int rounds, Duration baseline, Duration candidate) {
    double ratio() {
        return (double) candidate.toNanos() / baseline.toNanos();
    }
}
