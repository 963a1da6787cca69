package io.github.cameltransform.internal.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.sandbox.Workspace;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds a collection's pages. */
final class Glob {
    private Glob() {}

    /** The matching files, relative to the root and sorted. As in a shell, a wildcard does not match a hidden name. */
    static List<String> expand(Optional<Path> root, String glob, SourceErrors errors, Workspace workspace) {
        List<String> parts =
                Stream.of(glob.split("/", -1)).filter(part -> !part.equals(".")).toList();
        int fixed = (int) parts.stream()
                .limit(Math.max(parts.size() - 1, 0))
                .takeWhile(part -> !part.matches("(?s).*[*?\\[{\\\\].*"))
                .count();
        String prefix = parts.subList(0, fixed).stream().map(part -> part + "/").collect(joining());
        String pattern = String.join("/", parts.subList(fixed, parts.size()));
        Path directory = SourceRoot.resolve(root, prefix.isEmpty() ? "." : prefix, errors);
        boolean wantsHidden = pattern.startsWith(".") || pattern.contains("/.");
        try (Stream<Path> tree = Files.walk(
                directory,
                pattern.contains("**") ? Integer.MAX_VALUE : parts.size() - fixed,
                FileVisitOption.FOLLOW_LINKS)) {
            // Java's **/ needs a directory; people expect it to match none as well.
            PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + pattern.replace("**/", "{**/,}"));
            return tree.peek(file -> workspace.checkpoint())
                    .filter(file -> !Files.isDirectory(file))
                    .map(directory::relativize)
                    .filter(matcher::matches)
                    .map(file -> file.toString().replace(File.separatorChar, '/'))
                    .filter(file -> wantsHidden || !(file.startsWith(".") || file.contains("/.")))
                    .map(file -> prefix + file)
                    .sorted()
                    .toList();
        } catch (PatternSyntaxException e) {
            throw errors.invalid("has the glob " + glob + ", which is malformed: " + e.getDescription() + ". Mend it.");
        } catch (UncheckedIOException e) {
            throw errors.unreadable(requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw errors.unreadable(e);
        }
    }
}
