package io.github.cameltransform.internal.source.stage;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.format.spi.SourceErrors;
import io.github.cameltransform.internal.recipe.SourceDefinition;
import io.github.cameltransform.internal.sql.Relation;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a recipe says that a source's columns must be. */
public final class ExpectedColumns {
    private static final List<String> STREAM = List.of(
            "epoch", "event_id", "event_time", "message", "message_class", "message_type", "received_at", "sequence");
    private static final List<String> STREAM_WITH_MEMBER = Stream.of(
                    STREAM.subList(0, 3), List.of("member"), STREAM.subList(3, STREAM.size()))
            .flatMap(List::stream)
            .toList();

    private ExpectedColumns() {}

    /** What to take for the columns of data that names none, such as an empty list. */
    public static List<String> withoutData(SourceDefinition source) {
        if (source.kind() == SourceDefinition.Kind.STREAM) {
            return Names.keys(source.columns()).contains("member") ? STREAM_WITH_MEMBER : STREAM;
        }
        if (source.columns().isEmpty()) {
            throw ErrorCode.TRANSFORM_PLAN_INVALID
                    .error("source " + source.name()
                            + " has no columns, because its rows have none. List them under the source's columns.")
                    .withSource(source.name())
                    .exception();
        }
        return source.columns().stream()
                .filter(name -> !source.isCollection() || !Provenance.isReserved(name))
                .toList();
    }

    public static void require(SourceDefinition source, List<String> found, SourceErrors errors) {
        List<String> keys = found.stream().map(Names::key).toList();
        if (source.kind() == SourceDefinition.Kind.STREAM && !keys.equals(STREAM) && !keys.equals(STREAM_WITH_MEMBER)) {
            throw errors.invalid("is a stream, so its header must be exactly " + Names.list(STREAM)
                    + ", or that with member before message. It is: " + Names.list(found)
                    + ". Mend it, or remove kind: stream.");
        }
        Set<String> present = Set.copyOf(keys);
        List<String> missing = source.columns().stream()
                .filter(name -> !present.contains(Names.key(name)))
                .toList();
        if (!missing.isEmpty()) {
            throw errors.error("lacks the columns " + Names.list(missing) + ". It has: " + Names.list(found)
                            + ". Mend the data, or the source's columns.")
                    .withColumn(missing.get(0))
                    .exception();
        }
    }

    /** An empty relation for steps to bind against. Typed binding needs the data. */
    static Optional<Relation.Source> standIn(SourceDefinition source) {
        if (source.isTyped() || (source.columns().isEmpty() && source.kind() != SourceDefinition.Kind.STREAM)) {
            return Optional.empty();
        }
        Stream<String> names = switch (source.kind()) {
            case FILE -> source.columns().stream();
            case STREAM -> STREAM_WITH_MEMBER.stream();
            case COLLECTION ->
                Stream.concat(
                        source.columns().stream().filter(name -> !Provenance.isReserved(name)),
                        Provenance.NAMES.stream());
        };
        return Optional.of(new Relation.Source(
                source.name(),
                names.map(name -> "null::varchar as " + identifier(name))
                        .collect(joining(", ", "select ", " where false"))));
    }
}
