package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the members of one step, in our spelling, Teckel's or SeaTunnel's. */
final class StepReader {
    private static final List<String> IDS = List.of("step_id", "name", "plugin_output");
    private static final List<String> BODIES =
            Stream.of(StepDefinition.Kind.values()).map(kind -> kind.member).toList();
    private static final List<String> QUERY_OPTIONS = List.of("plugin_input", "engine");

    private StepReader() {}

    static StepDefinition read(Member member) {
        Member.Members step = member.members(Stream.of(IDS, BODIES, QUERY_OPTIONS, List.of("description"))
                .flatMap(List::stream)
                .toArray(String[]::new));
        step.optional("description").ifPresent(Member::text);
        String id = id(member, step);
        List<String> bodies = BODIES.stream().filter(step::has).toList();
        if (bodies.size() != 1) {
            throw member.invalid(
                    bodies.isEmpty()
                            ? "lacks the member sql. Add it, or one of: " + Names.list(BODIES.subList(1, BODIES.size()))
                                    + "."
                            : "has " + String.join(" and ", bodies) + ". Make each a step of its own.");
        }
        StepDefinition.Kind kind = Stream.of(StepDefinition.Kind.values())
                .filter(each -> step.has(each.member))
                .findFirst()
                .orElseThrow();
        for (String option : QUERY_OPTIONS) {
            if (step.has(option) && kind != StepDefinition.Kind.QUERY) {
                throw step.required(option).invalid("belongs to a query step. Remove it.");
            }
        }
        return new StepDefinition(id, kind, body(kind, step));
    }

    private static String id(Member member, Member.Members step) {
        List<String> ids = IDS.stream()
                .filter(step::has)
                .map(spelling -> step.required(spelling).name())
                .toList();
        if (Names.keys(ids).size() > 1) {
            throw member.invalid("has the ids " + String.join(" and ", ids) + ". Keep one of " + Names.list(IDS) + ".");
        }
        return ids.isEmpty() ? step.required("step_id").name() : ids.get(0);
    }

    private static StepDefinition.Body body(StepDefinition.Kind kind, Member.Members step) {
        Member body = step.required(kind.member);
        return switch (kind) {
            case SQL -> new StepDefinition.Sql(sql(body));
            case QUERY ->
                new StepDefinition.Query(
                        sql(body),
                        step.optional("engine").map(StepReader::dialect).orElse(Dialect.ZETA),
                        step.optional("plugin_input").map(Member::name));
            case ADD_COLUMNS -> operation(body, "columns", StepReader::expressions, StepDefinition.AddColumns::new);
            case DROP_COLUMNS ->
                operation(body, "columns", list -> list.list(Member::name), StepDefinition.DropColumns::new);
            case RENAME_COLUMNS -> operation(body, "mappings", StepReader::newNames, StepDefinition.RenameColumns::new);
            case CAST_COLUMNS -> operation(body, "columns", StepReader::types, StepDefinition.CastColumns::new);
        };
    }

    private static String sql(Member body) {
        return body.isNull() ? "" : body.text();
    }

    private static <T> StepDefinition.Body operation(
            Member body,
            String listName,
            Function<Member, List<T>> reader,
            BiFunction<String, List<T>, StepDefinition.Body> maker) {
        Member.Members operation = body.members("from", listName);
        String from = operation.required("from").name();
        Member list = operation.required(listName);
        // Nothing is refused as an empty list is, when the step is planned.
        return maker.apply(from, list.isNull() ? List.of() : reader.apply(list));
    }

    private static List<StepDefinition.Item> expressions(Member list) {
        return list.list(item -> item(item, "expression"));
    }

    private static List<StepDefinition.Item> newNames(Member mappings) {
        return mappings.entries((old, renamed) -> new StepDefinition.Item(old, renamed.name()));
    }

    private static List<StepDefinition.Item> types(Member list) {
        return RecipeReader.distinct(list, item -> item(item, "targetType"), StepDefinition.Item::column);
    }

    private static StepDefinition.Item item(Member member, String textName) {
        Member.Members item = member.members("name", textName);
        return new StepDefinition.Item(
                item.required("name").name(), item.required(textName).text());
    }

    private static Dialect dialect(Member member) {
        try {
            return Dialect.named(member.text());
        } catch (IllegalArgumentException e) {
            throw member.invalid("is " + member.text() + ", but must be duckdb or zeta.");
        }
    }
}
