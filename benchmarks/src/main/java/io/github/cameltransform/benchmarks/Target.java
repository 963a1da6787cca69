package io.github.cameltransform.benchmarks;

import java.util.Locale;

/** What a comparison should reach. A ratio is the candidate's figure over the baseline's. */
sealed interface Target {
    Target NONE = new None();

    /** The Ratio, Target and Met cells of a row. */
    String cells(double ratio);

    record None() implements Target {
        @Override
        public String cells(double ratio) {
            return String.format(Locale.ROOT, "%.2fx | none |", ratio);
        }
    }

    record AtMost(double most) implements Target {
        @Override
        public String cells(double ratio) {
            return String.format(Locale.ROOT, "%.2fx | at most %.2fx | %s", ratio, most, ratio <= most ? "yes" : "no");
        }
    }

    record TimesFaster(int least) implements Target {
        @Override
        public String cells(double ratio) {
            return String.format(
                    Locale.ROOT,
                    "%.2fx as fast | at least %dx as fast | %s",
                    1 / ratio,
                    least,
                    1 / ratio >= least ? "yes" : "no");
        }
    }
}
