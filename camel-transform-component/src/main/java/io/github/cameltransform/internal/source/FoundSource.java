package io.github.cameltransform.internal.source;

import java.util.List;

/** A source whose bytes are at hand, but have not been read. */
sealed interface FoundSource permits SingleSource, CollectionSource, RowsSource {

    /** The bytes as they came. */
    List<StoredFile> originals();

    /** Hashes the bytes, the first time. */
    SourceIdentity identity();

    OpenSource open();
}
