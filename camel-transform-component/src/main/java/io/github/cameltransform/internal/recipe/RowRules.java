package io.github.cameltransform.internal.recipe;

import io.github.cameltransform.internal.document.Member;
import io.github.cameltransform.internal.format.spi.Spelling;
import io.github.cameltransform.internal.format.values.DateFormat;
import io.github.cameltransform.internal.format.values.ValueType;
import io.github.cameltransform.internal.sql.SqlType;
import io.github.cameltransform.internal.sql.TargetType;
import io.github.cameltransform.internal.support.Names;
import io.github.cameltransform.internal.support.Texts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a source holds its rows to: its members {@code types}, {@code line_column} and {@code on_bad_row}.
 *
 * @param onBadRow absent unless it is stated
 */
public record RowRules(List<Typed> types, Optional<String> lineColumn, Optional<OnBadRow> onBadRow) {
    public static final RowRules NONE = new RowRules(List.of(), Optional.empty(), Optional.empty());

    public record Typed(String column, ValueType type) {}

    public enum OnBadRow {
        FAIL,
        REJECT
    }

    static RowRules read(Member.Members source, Spelling spelling) {
        RowRules rules = new RowRules(
                source.optional("types")
                        .map(all -> all.entries((name, type) -> typed(name, type, spelling)))
                        .orElse(List.of()),
                source.optional("line_column").map(Member::name),
                source.optional("on_bad_row").map(given -> given.oneOf(OnBadRow.class)));
        if (rules.lineColumn.flatMap(rules::typeOf).isPresent()) {
            throw source.required("line_column")
                    .invalid("is also in types, but it is added as an integer. Remove it there.");
        }
        return rules;
    }

    public boolean isStated() {
        return !equals(NONE);
    }

    public boolean rejects() {
        return onBadRow.equals(Optional.of(OnBadRow.REJECT));
    }

    public List<String> typedColumns() {
        return types.stream().map(Typed::column).toList();
    }

    public Optional<ValueType> typeOf(String column) {
        String key = Names.key(column);
        return types.stream()
                .filter(typed -> Names.key(typed.column()).equals(key))
                .map(Typed::type)
                .findFirst();
    }

    public boolean isLineColumn(String column) {
        return lineColumn.map(Names::key).equals(Optional.of(Names.key(column)));
    }

    /** For rows that bring their line with them, as a test's may. */
    public RowRules withLineAsData() {
        Stream<Typed> line = lineColumn.stream()
                .map(name -> new Typed(name, ValueType.of(SqlType.BIGINT, Spelling.PLAIN, Optional.empty())));
        return new RowRules(Stream.concat(types.stream(), line).toList(), Optional.empty(), onBadRow);
    }

    private static Typed typed(String column, Member member, Spelling spelling) {
        if (column.isEmpty() || !Texts.isStorable(column)) {
            throw member.invalid("has a name that no column can have. Rename it.");
        }
        Optional<Member.Members> members =
                Optional.of(member).filter(Member::isMapping).map(mapping -> mapping.members("type", "format"));
        SqlType type = type(members.map(mapping -> mapping.required("type")).orElse(member));
        List<SqlType> moments = leaves(type).filter(ValueType::isMoment).toList();
        Optional<Member> stated = members.flatMap(mapping -> mapping.optional("format"));
        if (stated.isPresent() && moments.isEmpty()) {
            throw stated.get()
                    .invalid("is for a date or a timestamp. Remove it; a number's separators are stated under csv.");
        }
        Optional<DateFormat> format = stated.map(own -> format(own.name(), own, ""))
                .or(() -> spelling.dateFormat()
                        .filter(any -> !moments.isEmpty())
                        .map(common -> format(common, member, "takes csv.date_format, which "))
                        .filter(common -> common.hasTime() != moments.contains(SqlType.DATE)));
        if (format.filter(DateFormat::hasOffset).isPresent()
                && !moments.stream().allMatch(SqlType.TIMESTAMPTZ::equals)) {
            throw member.invalid("has a format with %z, whose offset the type would lose. Make it a timestamp.");
        }
        return new Typed(column, ValueType.of(type, spelling, format));
    }

    /** An integer and a float are as wide as in a table, where a narrow float would show 0.1 as 0.10000000149. */
    private static SqlType type(Member member) {
        if (member.text().matches("(?i) *decimal *\\( *\\d+")) {
            throw member.invalid(
                    "is cut at its comma, as YAML does between braces. Write it in quotes: \"decimal(9,2)\".");
        }
        SqlType type = TargetType.parse(member.text())
                .orElseThrow(() -> member.invalid(
                        "is " + member.text() + ", which is no type. Use one of: " + TargetType.CHOICES + "."));
        if (hasNestedKey(type)) {
            throw member.invalid(
                    "is a map whose keys have parts, which no file can spell. Give the keys a plain type.");
        }
        return type.withLeaves(leaf ->
                leaf.equals(SqlType.INTEGER) ? SqlType.BIGINT : leaf.equals(SqlType.FLOAT) ? SqlType.DOUBLE : leaf);
    }

    private static boolean hasNestedKey(SqlType type) {
        return (type instanceof SqlType.MapOf map && map.key().isNested())
                || parts(type).anyMatch(RowRules::hasNestedKey);
    }

    private static Stream<SqlType> leaves(SqlType type) {
        return type.isNested() ? parts(type).flatMap(RowRules::leaves) : Stream.of(type);
    }

    private static Stream<SqlType> parts(SqlType type) {
        if (type instanceof SqlType.Struct struct) {
            return struct.fields().stream().map(SqlType.Field::type);
        } else if (type instanceof SqlType.MapOf map) {
            return Stream.of(map.key(), map.value());
        }
        return type instanceof SqlType.ListOf list ? Stream.of(list.element()) : Stream.empty();
    }

    private static DateFormat format(String text, Member member, String introduction) {
        try {
            return new DateFormat(text);
        } catch (IllegalArgumentException e) {
            throw member.invalid(introduction + e.getMessage());
        }
    }
}
