package io.github.cameltransform.benchmarks;

import java.time.Duration;
import java.util.Optional;

/** The median times of a comparison's two sides, and their memory if it was measured. */
record Measurement(
        String name,
        Target target,
        String workload,
        int rounds,
        Duration baseline,
        Duration candidate,
        Optional<Comparison.PeakMemory> memory) {
    double ratio() {
        return (double) candidate.toNanos() / baseline.toNanos();
    }
}
