package io.github.cameltransform.internal.lineage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.cameltransform.api.Lineage;
import io.github.cameltransform.internal.support.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The lineage of a recipe or a project. */
public final class ColumnGraph implements Lineage {
    private enum Subject {
        RECIPE,
        PROJECT
    }

    private final Subject subject;
    private final List<TracedRelation> relations;
    private final Map<String, Feeds> outputs = new LinkedHashMap<>();
    private final Map<Feeds.Origin, Feeds> roots = new HashMap<>();

    /** Each relation comes after those that it reads. The last are the tables, and each may have the name of another. */
    public static Lineage ofRecipe(List<TracedRelation> relations) {
        return new ColumnGraph(Subject.RECIPE, relations);
    }

    /** Each relation comes after those that it reads. */
    public static Lineage ofProject(List<TracedRelation> relations) {
        return new ColumnGraph(Subject.PROJECT, relations);
    }

    /** For each column of the last of a recipe's steps, the sources' columns that feed it. */
    public static List<Feeds> rootsOfLast(List<TracedRelation> relations) {
        ColumnGraph graph = new ColumnGraph(Subject.RECIPE, relations);
        return relations.get(relations.size() - 1).columns().stream()
                .map(column -> graph.rootsOf(column.feeds()))
                .toList();
    }

    private ColumnGraph(Subject subject, List<TracedRelation> relations) {
        this.subject = subject;
        this.relations = List.copyOf(relations);
        boolean hasOneTable = subject == Subject.RECIPE
                && relations.stream()
                                .filter(relation -> relation.role() == TracedRelation.Role.OUTPUT)
                                .count()
                        == 1;

        for (TracedRelation relation : relations) {
            Map<Feeds.Origin, Feeds> own = new HashMap<>();
            for (TracedRelation.Column column : relation.columns()) {
                Feeds.Origin origin = relation.originOf(column);
                Feeds found =
                        relation.role() == TracedRelation.Role.SOURCE ? Feeds.copyOf(origin) : rootsOf(column.feeds());
                own.put(origin, found);
                if (relation.role() == TracedRelation.Role.OUTPUT) {
                    outputs.put(hasOneTable ? column.name() : origin.toString(), found);
                }
            }
            if (subject == Subject.PROJECT || relation.role() != TracedRelation.Role.OUTPUT) {
                roots.putAll(own);
            }
        }
    }

    private Feeds rootsOf(Feeds direct) {
        Feeds all = Feeds.allOf(direct.origins().stream()
                .map(origin -> Objects.requireNonNull(roots.get(origin)))
                .toList());
        Feeds found = direct.approximate() ? all.inDoubt() : all;
        return direct.computed() ? found.asComputed() : found;
    }

    @Override
    public Map<String, List<String>> columns() {
        Map<String, List<String>> columns = new LinkedHashMap<>();
        outputs.forEach((name, feeds) -> columns.put(name, sorted(feeds)));
        return Collections.unmodifiableMap(columns);
    }

    @Override
    public List<String> approximate() {
        return outputs.entrySet().stream()
                .filter(output -> output.getValue().approximate())
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public String toJson() {
        ObjectNode json = Json.object();
        ObjectNode columns = json.putObject("columns");
        columns().forEach((name, roots) -> roots.forEach(columns.putArray(name)::add));
        approximate().forEach(name -> json.withArrayProperty("approximate").add(name));
        if (subject == Subject.PROJECT) {
            ObjectNode models = json.putObject("models");
            relations.stream()
                    .filter(relation -> relation.role() == TracedRelation.Role.OUTPUT)
                    .forEach(model -> describe(model, models.putObject(model.name())));
        }
        return json.toString();
    }

    @Override
    public String toMermaid() {
        return Mermaid.of(relations);
    }

    @Override
    public String toString() {
        return toJson();
    }

    private static void describe(TracedRelation model, ObjectNode json) {
        model.description().ifPresent(text -> json.put("description", text));
        ObjectNode columns = json.putObject("columns");
        for (TracedRelation.Column column : model.columns()) {
            ObjectNode described = columns.putObject(column.name());
            column.description().ifPresent(text -> described.put("description", text));
            sorted(column.feeds()).forEach(described.putArray("inputs")::add);
        }
    }

    private static List<String> sorted(Feeds feeds) {
        return feeds.origins().stream().map(Feeds.Origin::toString).sorted().toList();
    }
}
