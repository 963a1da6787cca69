package io.github.cameltransform.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Comparisons that have one target together, for the geometric mean of their ratios. */
record Suite(String name, Target target, List<Comparison> members) {
    /** The mean, once every member is among the measurements. */
    Optional<Measurement> mean(List<Measurement> measurements) {
        List<Measurement> own = measurements.stream()
                .filter(measured -> members.stream().map(Comparison::name).anyMatch(measured.name()::equals))
                .toList();
        if (own.size() < members.size()) {
            return Optional.empty();
        }
        return Optional.of(new Measurement(
                name,
                target,
                "geometric mean of " + own.size(),
                own.get(0).rounds(),
                geometricMean(own, Measurement::baseline),
                geometricMean(own, Measurement::candidate),
                Optional.empty()));
    }

    private static Duration geometricMean(List<Measurement> measurements, Function<Measurement, Duration> side) {
        double meanLogarithm = measurements.stream()
                .mapToDouble(
                        measurement -> Math.log((double) side.apply(measurement).toNanos()))
                .average()
                .orElseThrow();
        return Duration.ofNanos(Math.round(Math.exp(meanLogarithm)));
    }
}
