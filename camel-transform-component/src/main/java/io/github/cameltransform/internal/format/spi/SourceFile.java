package io.github.cameltransform.internal.format.spi;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.runtime.Workspace;
import java.io.IOException;
import java.util.List;

/**
 * One file of a source, unpacked, with all that its reader may go by.
 *
 * @param columns those that the recipe says it must have; may be empty
 * @param formatStated whether the recipe names the format
 */
public record SourceFile(
        StoredFile bytes,
        ReadAs readAs,
        FormatOptions options,
        List<String> columns,
        boolean formatStated,
        Workspace workspace) {
    public interface Read<T> {
        T run() throws IOException;
    }

    public SourceErrors errors() {
        return bytes.errors();
    }

    public TextFile text() {
        return new TextFile(bytes, readAs.charset(), errors(), workspace);
    }

    /** A file that is being written looks malformed, so a change is ruled out before any other fault is reported. */
    public <T> T withTypedErrors(Read<T> read) {
        try {
            return read.run();
        } catch (IOException e) {
            bytes.requireUnchanged();
            throw text().failure(e, readAs.format());
        } catch (TransformException e) {
            bytes.requireUnchanged();
            throw e;
        }
    }
}
