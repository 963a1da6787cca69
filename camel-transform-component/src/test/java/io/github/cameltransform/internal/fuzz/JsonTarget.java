package io.github.cameltransform.internal.fuzz;

import io.github.cameltransform.api.InputFormat;

/** JSON and NDJSON under any paths. */
public final class JsonTarget {
    private JsonTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Fuzzing.withFile(InputFormat.JSON, input, Fuzzing::read);
        Fuzzing.withFile(InputFormat.NDJSON, input, Fuzzing::read);
    }
}
