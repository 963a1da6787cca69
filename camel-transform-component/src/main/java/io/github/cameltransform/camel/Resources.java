package io.github.cameltransform.camel;

import io.github.cameltransform.internal.io.LockedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.spi.Resource;

/** Camel's resources, some of which are files. */
final class Resources {
    private Resources() {}

    /** One inside a jar has none. */
    static Optional<Path> fileOf(Resource resource) {
        if (!Set.of("file", "classpath").contains(resource.getScheme()) || !resource.exists()) {
            return Optional.empty();
        }
        URI uri = resource.getURI();
        return "file".equals(uri.getScheme()) ? Optional.of(Path.of(uri)) : Optional.empty();
    }

    static InputStream open(Resource resource) throws IOException {
        Optional<Path> file = fileOf(resource);
        InputStream bytes = file.isPresent() ? LockedFiles.open(file.get()) : resource.getInputStream();
        if (bytes == null) {
            throw new IOException(resource.getLocation() + " does not exist");
        }
        return bytes;
    }
}
