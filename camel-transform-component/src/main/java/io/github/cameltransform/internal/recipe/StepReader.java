package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.api.Dialect;
import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.stream.Stream;

/** Reads the members of one step, in our spelling, Teckel's or SeaTunnel's. */
final class StepReader {
    private static final List<String> IDS = List.of("step_id", "name", "plugin_output");
    private static final List<String> BODIES =
            List.of("sql", "addColumns", "dropColumns", "renameColumns", "castColumns", "query");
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
        String kind = bodies.get(0);
        for (String option : QUERY_OPTIONS) {
            if (step.has(option) && !kind.equals("query")) {
                throw step.required(option).invalid("belongs to a query step. Remove it.");
            }
        }
        return new StepDefinition(id, body(kind, step));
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

    private static StepDefinition.Body body(String kind, Member.Members step) {
        Member body = step.required(kind);
        if (kind.equals("sql") || kind.equals("query")) {
            String text = body.isNull() ? "" : body.text();
            return kind.equals("sql")
                    ? new StepDefinition.Sql(text)
                    : new StepDefinition.Query(
                            text,
                            step.optional("engine").map(StepReader::dialect).orElse(Dialect.ZETA),
                            step.optional("plugin_input").map(Member::name));
        }
        String listName = kind.equals("renameColumns") ? "mappings" : "columns";
        Member.Members operation = body.members("from", listName);
        String from = operation.required("from").name();
        Member list = operation.required(listName);
        if (list.isNull()) {
            // It is refused as an empty list is, when the step is planned.
            return kind.equals("renameColumns")
                    ? new StepDefinition.RenameColumns(from, List.of())
                    : new StepDefinition.DropColumns(from, List.of());
        }
        return switch (kind) {
            case "addColumns" -> new StepDefinition.AddColumns(from, list.list(item -> item(item, "expression")));
            case "dropColumns" -> new StepDefinition.DropColumns(from, list.list(Member::name));
            case "renameColumns" ->
                new StepDefinition.RenameColumns(
                        from, list.entries((old, renamed) -> new StepDefinition.Item(old, renamed.name())));
            default ->
                new StepDefinition.CastColumns(
                        from,
                        RecipeReader.distinct(list, item -> item(item, "targetType"), StepDefinition.Item::column));
        };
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
