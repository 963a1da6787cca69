package io.github.cameltransform.internal.publish;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.api.Stage;
import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.derive.Request;
import io.github.cameltransform.internal.recipe.ParameterDefinition;
import io.github.cameltransform.internal.recipe.TableOptions;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.DeclaredTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides from a table's state alone whether a batch is new, a repeat, or too old. It throws for one that contradicts what was published.
 *
 * @param version the batch's, if its sender or its {@code as_of} states one
 */
record Admission(DeclaredTable table, TableState state, Batch batch, Optional<BatchVersion> version) {
    static Admission of(DeclaredTable table, TableState state, Batch batch, Request request) {
        TableOptions.Mode mode = table.options().mode();
        boolean takesVersions = mode == TableOptions.Mode.REPLACE || mode == TableOptions.Mode.REPLACE_PARTITIONS;
        Optional<String> stated = request.options().version();
        if (stated.isPresent() && !takesVersions) {
            throw invalid(
                    table,
                    "has mode " + mode.id()
                            + ", which takes no version (transform_version, --publish-version). Leave it out"
                            + switch (mode) {
                                case HISTORY -> ", and order the batches by the parameter as_of.";
                                case UPSERT -> ", and order the rows by newest_by.";
                                default -> ".";
                            });
        }
        if (mode == TableOptions.Mode.HISTORY) {
            stated = request.arguments().values().entrySet().stream()
                    .filter(value -> Names.key(value.getKey()).equals(ParameterDefinition.AS_OF))
                    .map(value -> value.getValue().text())
                    .findFirst();
        }
        Optional<BatchVersion> version = stated.map(text -> BatchVersion.parse(text, batch.data()));
        // A table that has just taken such a mode leaves its versions behind.
        TableState known = takesVersions || version.isPresent()
                ? state
                : new TableState(state.remembers(), Map.of(), state.batches());
        known.versions().values().stream()
                .findFirst()
                .filter(last -> version.filter(own -> own.isInstant() == last.isInstant())
                        .isEmpty())
                .ifPresent(last -> {
                    throw invalid(
                            table,
                            "was published with the version " + last.text() + ", so every batch needs "
                                    + (last.isInstant() ? "an instant" : "a whole number")
                                    + " in transform_version or --publish-version. Give it one, or forget the versions with a full refresh (--full-refresh).");
                });
        return new Admission(table, known, batch, version);
    }

    /** Whether the whole table has a later version. */
    boolean isStale() {
        return !isByPartition() && compareWith("") < 0;
    }

    /** The partitions that have a later version. */
    Set<String> newerPartitions(Collection<String> published) {
        return Stream.concat(published.stream(), state.versions().keySet().stream())
                .filter(partition -> isByPartition() && compareWith(partition) < 0)
                .collect(Collectors.toSet());
    }

    /** The earlier coming of this batch, if that means that nothing is to change now. */
    Optional<TableState.Taken> repeated() {
        if (!table.options().remembers()) {
            return Optional.empty();
        }
        Optional<TableState.Taken> known = state.find(batch.key());
        if (batch.id().isPresent()
                && known.filter(taken -> (taken.supplied() || batch.supplied())
                                && !taken.data().equals(batch.data()))
                        .isPresent()) {
            throw conflict("has taken the batch " + batch.id().get()
                    + " already, with other data. Give this one an id of its own.");
        }
        return switch (table.options().mode()) {
            case APPEND -> known;
            // The fingerprint decides, so that a mended recipe takes effect.
            case REPLACE -> known.filter(any -> batch.id().isPresent());
            case UPSERT -> known.filter(taken -> batch.id().isPresent() || isLatest());
            // With another version, only its rows can tell which partitions take that.
            case REPLACE_PARTITIONS ->
                known.filter(taken -> batch.id().isPresent()
                        || (isLatest()
                                && version.map(state.versions()::containsValue).orElse(true)));
            // Two states at one instant would give rows that were never valid.
            case HISTORY ->
                known.filter(taken -> batch.id().isPresent() || isLatest())
                        .or(() -> state.latest().filter(latest -> compareWith("") == 0 && hasDataOf("")));
        };
    }

    boolean isLatest() {
        return state.latest().filter(latest -> latest.key().equals(batch.key())).isPresent();
    }

    /** The state with this batch's version, for the partitions that it has rows in. */
    TableState withVersion(Collection<String> partitions) {
        requireNoOtherData(partitions);
        return version.map(own -> state.withVersion(versioned(partitions), own)).orElse(state);
    }

    /** Throws if the table, or one of these partitions, has this batch's version from other data. */
    void requireNoOtherData(Collection<String> partitions) {
        for (String part : versioned(partitions)) {
            if (compareWith(part) == 0 && !hasDataOf(part)) {
                throw conflict("has the version " + version.orElseThrow().text() + (part.isEmpty() ? "" : " in " + part)
                        + " already, from other data. Give this batch a later one.");
            }
        }
    }

    private Collection<String> versioned(Collection<String> partitions) {
        return isByPartition() ? partitions : List.of("");
    }

    private boolean isByPartition() {
        return table.options().mode() == TableOptions.Mode.REPLACE_PARTITIONS;
    }

    private boolean hasDataOf(String partition) {
        return state.versionOf(partition)
                .filter(known -> known.data().equals(batch.data()))
                .isPresent();
    }

    private int compareWith(String partition) {
        return version.flatMap(own -> state.versionOf(partition).map(own::compareTo))
                .orElse(1);
    }

    private TransformException conflict(String predicate) {
        return ErrorCode.TRANSFORM_SOURCE_INVALID
                .error("table " + table.name() + " " + predicate)
                .withStage(Stage.PUBLISH)
                .exception();
    }

    private static TransformException invalid(DeclaredTable table, String predicate) {
        return ErrorCode.TRANSFORM_PLAN_INVALID
                .error("table " + table.name() + " " + predicate)
                .withStage(Stage.PUBLISH)
                .exception();
    }
}
