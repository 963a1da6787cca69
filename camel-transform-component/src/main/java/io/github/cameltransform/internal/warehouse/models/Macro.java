package io.github.cameltransform.internal.warehouse.models;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.api.ErrorCode;
import io.github.cameltransform.internal.sql.Expression;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Query;
import io.github.cameltransform.internal.sql.Select;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.SqlParser;
import io.github.cameltransform.internal.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One CREATE MACRO statement. DuckDB cannot serialise it, so it is taken apart, each piece of SQL in it is parsed, and the
 * statement that runs is written anew from those.
 *
 * @param parameters the keys of their names
 * @param selects the defaults of its parameters, and then its body
 */
record Macro(
        String name,
        boolean isTable,
        List<String> parameters,
        String definition,
        List<Select> selects,
        FileLocation location) {
    private static final String NAME = "[\\p{L}_][\\p{L}\\d_]*+|\"_++\"";
    private static final Pattern HEAD = Pattern.compile(
            "(?is)create\\s++(?:or\\s++replace\\s++)?(?:macro|function)\\s++(?:if\\s++not\\s++exists\\s++)?(?<name>"
                    + NAME + ")\\s*+\\(");
    private static final Pattern BODY = Pattern.compile("(?is)as\\b(?<table>\\s++table\\b)?(?<body>.*)");
    private static final Pattern PARAMETER = Pattern.compile("(?is)(?<name>" + NAME
            + ")(?<type>[a-z\\d\\s]*+(?:\\(\\d++(?:,\\s*+\\d++)?\\))?(?:\\[])*+)\\s*+(?::=(?<default>.+))?");

    /** A statement whose name is known, and whose SQL has yet to be parsed. */
    record Head(String name, boolean isTable, Fragment parameters, Fragment body, FileLocation location) {

        static Head of(Fragment statement, FileLocation location) {
            Matcher head = HEAD.matcher(statement.masked());
            int closing = head.lookingAt() ? statement.closing(head.end() - 1) : -1;
            Fragment rest = statement.from(closing + 1);
            Matcher body = BODY.matcher(rest.masked());
            if (closing < 0 || !body.matches()) {
                throw location.invalid(
                        "this is not CREATE MACRO name(parameters) AS …, and a macro file holds nothing else.");
            }
            return new Head(
                    Names.key(statement.group(head, "name").unquoted('"')),
                    body.group("table") != null,
                    statement.part(head.end(), closing),
                    rest.group(body, "body"),
                    location);
        }

        Macro parse(SqlParser parser, Set<String> tableMacros) {
            List<Select> selects = new ArrayList<>();
            Function<Fragment, String> expression = text -> {
                Expression parsed = Expression.parse(snippet(text), parser);
                selects.add(parsed.select());
                return parsed.sql();
            };
            String signature = parameters.items().stream()
                    .map(parameter -> parameter(parameter, expression))
                    .collect(joining(", ", "(", ") as "));
            List<String> names = parameters.items().stream().map(Head::nameOf).toList();
            if (!isTable) {
                return new Macro(name, false, names, signature + expression.apply(body), selects, location);
            }
            Select select = parser.parse(snippet(body), tableMacros);
            selects.add(select);
            return new Macro(
                    name,
                    true,
                    names,
                    signature + "table " + new Query().add(select).text().strip(),
                    selects,
                    location);
        }

        private String parameter(Fragment text, Function<Fragment, String> expression) {
            Matcher parts = PARAMETER.matcher(text.masked());
            if (!parts.matches()) {
                throw ErrorCode.RUN_RECIPE_INVALID
                        .error("macro " + name + " has the parameter '" + text.text()
                                + "'. Write a name, and perhaps a type or := and a default.")
                        .exception();
            }
            return identifier(text.group(parts, "name").unquoted('"')) + " " + parts.group("type")
                    + (parts.group("default") == null ? "" : " := " + expression.apply(text.group(parts, "default")));
        }

        private static String nameOf(Fragment parameter) {
            Matcher parts = PARAMETER.matcher(parameter.masked());
            return parts.matches() ? Names.key(parameter.group(parts, "name").unquoted('"')) : "";
        }

        private Snippet snippet(Fragment text) {
            return Snippet.of("macro " + name, text.text());
        }
    }

    Select body() {
        return selects.get(selects.size() - 1);
    }

    String createSql() {
        return "create macro " + identifier(name) + definition;
    }
}
