package io.github.cameltransform.internal.warehouse.continuous;

import io.github.cameltransform.api.TransformException;
import io.github.cameltransform.internal.sql.Fragment;
import io.github.cameltransform.internal.sql.Snippet;
import io.github.cameltransform.internal.sql.TableName;
import io.github.cameltransform.internal.sql.Vetter;
import io.github.cameltransform.internal.sql.VettingPolicy;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.table.Contract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Parses what follows CREATE TABLE. */
record TableParser(TokenCursor tokens, Snippet statement, Vetter vetter) {
    private static final Set<String> RESERVED = Set.of(LoggedTable.POSITION, LoggedTable.OP, "rowid");
    private static final Map<String, List<String>> SETTINGS =
            Map.of("storage_policy", List.of("default"), "mode", List.of("keyed", "append"));

    /** DuckDB knows the other names, with the same meaning. Its own INT8 is eight bytes. */
    private static final Map<String, String> TYPES =
            Map.of("\\bInt8\\b", "TINYINT", "(?i)\\bfloat32\\b", "FLOAT", "(?i)\\bfloat64\\b", "DOUBLE");

    Statement parse() {
        Statement.Guard guard = tokens.guard("if not exists");
        TableName name = tokens.table();
        String mode = tokens.cutSettings(SETTINGS).get("mode");
        List<Contract.Returned> columns = new ArrayList<>();
        List<String> notNull = new ArrayList<>();
        List<List<String>> keys = new ArrayList<>();
        for (TokenCursor item : tokens.bracketed()) {
            if (item.skip("primary key")) {
                keys.add(item.ending(item.bracketedNames()));
                continue;
            }
            String column = item.name();
            boolean required = item.cut("not null");
            if (item.cut("primary key")) {
                keys.add(List.of(column));
            }
            if (item.cut("not null") || required) {
                notNull.add(column);
            }
            item.cut("null");
            columns.add(new Contract.Returned(column, type(column, item.rest().text())));
        }
        if (tokens.skip("primary key")) {
            keys.add(tokens.bracketedNames());
        }
        List<String> key = tokens.ending(keyOf(keys, columns));
        if (mode != null && mode.equals("keyed") == key.isEmpty()) {
            throw tokens.invalid("sets mode = '" + mode
                    + "', but a table is keyed exactly when it has a PRIMARY KEY. Make them agree.");
        }
        return new Statement.CreateTable(new LoggedTable(name, columns, key, 0, 0, 0), notNull, guard);
    }

    private List<String> keyOf(List<List<String>> keys, List<Contract.Returned> columns) {
        List<String> names = columns.stream().map(Contract.Returned::name).toList();
        List<String> key = keys.stream().flatMap(List::stream).toList();
        if (names.isEmpty()
                || !Names.repeated(names).isEmpty()
                || Names.keys(names).stream().anyMatch(name -> RESERVED.contains(name) || name.startsWith("the."))) {
            throw tokens.invalid("needs columns whose names differ, and are none of "
                    + Names.list(new TreeSet<>(RESERVED)) + " or any that starts with \"the.\".");
        }
        if (keys.size() > 1
                || !Names.repeated(key).isEmpty()
                || !Names.keys(names).containsAll(Names.keys(key))) {
            throw tokens.invalid("has the key " + Names.list(key) + ". Write one PRIMARY KEY, of the columns "
                    + Names.list(names) + ".");
        }
        return key;
    }

    private String type(String column, String written) {
        String spelled = written;
        for (Map.Entry<String, String> type : TYPES.entrySet()) {
            spelled = Fragment.of(spelled).replace(Pattern.compile(type.getKey()), type.getValue());
        }
        try {
            return vetter.typeOf(
                    StatementParser.snippet(statement, "cast(null as " + spelled + ")"), VettingPolicy.Clock.REFUSED);
        } catch (TransformException e) {
            throw tokens.invalid("gives " + column + " the type '" + written
                    + "', which is not known. Write a type, and after it at most NOT NULL or PRIMARY KEY.");
        }
    }
}
