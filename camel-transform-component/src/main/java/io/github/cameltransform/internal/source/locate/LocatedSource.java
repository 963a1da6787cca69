package io.github.cameltransform.internal.source.locate;

import io.github.cameltransform.internal.format.spi.StoredFile;
import io.github.cameltransform.internal.source.stage.OpenSource;
import java.util.List;

/** A source whose bytes are at hand, but have not been read. */
sealed interface LocatedSource permits SingleSource, CollectionSource, JavaRowsSource {

    /** The bytes as they came. */
    List<StoredFile> originals();

    /** Hashes the bytes, the first time. */
    SourceIdentity identity();

    OpenSource open();
}
