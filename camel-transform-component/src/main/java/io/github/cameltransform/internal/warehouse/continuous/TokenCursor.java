package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.warehouse.StoreFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the head of a statement: keywords, names and bracketed lists. */
final class TokenCursor {
    static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_]*+|(?:\"_*+\")++";

    private static final Pattern ONE_NAME = Pattern.compile(NAME);
    private static final Pattern SETTINGS = Pattern.compile("(?i)\\bsettings\\s++(?=\\w++\\s*+=)");
    private static final Pattern SETTING = Pattern.compile("(?<key>\\w++)\\s*+=\\s*+(?<value>(?:'_*+')++|\\w++)");

    private final Snippet statement;
    private Fragment rest;

    TokenCursor(Fragment text, Snippet statement) {
        this.statement = statement;
        this.rest = text;
    }

    /** Passes the keywords, if they are next. */
    boolean skip(String keywords) {
        Fragment after = rest;
        for (String keyword : keywords.split(" ", -1)) {
            Matcher word = ONE_NAME.matcher(after.masked());
            if (!word.lookingAt() || !Names.key(word.group()).equals(keyword)) {
                return false;
            }
            after = after.from(word.end());
        }
        rest = after;
        return true;
    }

    void expect(String keywords) {
        if (!skip(keywords)) {
            throw expected(keywords.toUpperCase(Locale.ROOT));
        }
    }

    Statement.Guard guard(String keywords) {
        return skip(keywords) ? Statement.Guard.IF : Statement.Guard.NONE;
    }

    String name() {
        Matcher word = ONE_NAME.matcher(rest.masked());
        String name = word.lookingAt() ? rest.part(0, word.end()).unquoted('"') : "";
        if (name.isEmpty()) {
            throw expected("a name");
        }
        rest = rest.from(word.end());
        return name;
    }

    /** One that a statement may write to. */
    TableName table() {
        List<String> parts = new ArrayList<>(List.of(name()));
        while (rest.masked().startsWith(".")) {
            rest = rest.from(1);
            parts.add(name());
        }
        return TableName.of(parts)
                .filter(table -> !Names.key(table.schema()).equals(StoreFormat.SCHEMA))
                .orElseThrow(
                        () -> invalid(
                                "names " + String.join(".", parts)
                                        + ", which is our own state, in another database or no name for a table. Write table or schema.table."));
    }

    /** The items in the brackets that come next. */
    List<TokenCursor> bracketed() {
        int closing = rest.masked().startsWith("(") ? rest.closing(0) : -1;
        if (closing < 2) {
            throw expected("a list in brackets");
        }
        List<TokenCursor> items = rest.part(1, closing).items().stream()
                .map(item -> new TokenCursor(item, statement))
                .toList();
        rest = rest.from(closing + 1);
        return items;
    }

    List<String> bracketedNames() {
        return bracketed().stream().map(item -> item.ending(item.name())).toList();
    }

    /** Takes the keywords off the end, if they are there. */
    boolean cut(String keywords) {
        Matcher last = Pattern.compile("(?i)(?<=\\s)" + keywords.replace(" ", "\\s++") + "$")
                .matcher(rest.masked());
        boolean found = last.find();
        rest = found ? rest.part(0, last.start()) : rest;
        return found;
    }

    /** Takes a SETTINGS clause off the end. Each setting must have one of its listed values. */
    Map<String, String> cutSettings(Map<String, List<String>> known) {
        Optional<MatchResult> clause = SETTINGS.matcher(rest.masked()).results().reduce((earlier, later) -> later);
        Map<String, String> settings = new HashMap<>();
        for (Fragment item : clause.map(found -> rest.from(found.end()).items()).orElse(List.of())) {
            Matcher setting = SETTING.matcher(item.masked());
            String key = setting.matches() ? Names.key(setting.group("key")) : item.text();
            if (!known.containsKey(key)) {
                throw invalid("has the unknown setting " + key + ". Known here: "
                        + Names.list(new TreeSet<>(known.keySet())) + ".");
            }
            String value =
                    setting.matches() ? Names.key(item.group(setting, "value").unquoted('\'')) : "";
            if (!known.get(key).contains(value) || settings.put(key, value) != null) {
                throw invalid("sets " + key + " = '" + value + "', but it must be set once, to "
                        + String.join(" or ", known.get(key)) + ".");
            }
        }
        rest = clause.map(found -> rest.part(0, found.start())).orElse(rest);
        return settings;
    }

    Fragment rest() {
        return rest;
    }

    /** The result, once nothing is left. */
    <T> T ending(T result) {
        if (!rest.isEmpty()) {
            throw expected("its end");
        }
        return result;
    }

    TransformException invalid(String predicate) {
        return statement.invalid(predicate);
    }

    private TransformException expected(String wanted) {
        String found = rest.isEmpty()
                ? "ends"
                : "has '" + rest.text().substring(0, Math.min(40, rest.text().length())) + "'";
        return invalid("does not parse: PARSER_ERROR: it " + found + " where " + wanted + " should be.")
                .error()
                .withReason("PARSER_ERROR")
                .exception();
    }
}
