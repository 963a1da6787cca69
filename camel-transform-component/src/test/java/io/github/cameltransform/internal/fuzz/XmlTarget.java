package io.github.cameltransform.internal.fuzz;

import io.github.cameltransform.api.InputFormat;

/** XML under any paths. */
public final class XmlTarget {
    private XmlTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Fuzzing.withFile(InputFormat.XML, input, Fuzzing::read);
    }
}
