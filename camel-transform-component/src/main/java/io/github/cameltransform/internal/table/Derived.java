package io.github.cameltransform.internal.table;

import io.github.cameltransform.api.TableFormat;
import java.util.List;

/** What a derivation wrote, and what is known of it. */
public record Derived(
        Contract contract, TableFormat format, SealedBytes bytes, String sha256, long rowCount, List<Long> nullCounts) {
    public long size() {
        return bytes.size();
    }
}
