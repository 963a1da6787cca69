package io.github.cameltransform.internal.zeta;

import static io.github.cameltransform.internal.sql.SqlType.DOUBLE;
import static io.github.cameltransform.internal.sql.SqlType.VARCHAR;
import static io.github.cameltransform.internal.zeta.Value.sql;

import io.github.cameltransform.internal.sql.SqlType;
import java.util.List;

/** Brings the results of a CASE or COALESCE, or the elements of an ARRAY or MAP, to one type. */
final class CommonType {
    private CommonType() {}

    static List<Value> unify(List<Value> values) {
        SqlType common = values.stream().map(Value::type).reduce(SqlType.NULL, CommonType::of);
        return values.stream().map(value -> convert(value, common)).toList();
    }

    private static SqlType of(SqlType one, SqlType other) {
        if (one.equals(other) || other.equals(SqlType.NULL)) {
            return one;
        }
        if (one.equals(SqlType.NULL)) {
            return other;
        }
        if (one.isNumeric() && other.isNumeric()) {
            return Numbers.common(Numbers.signed(one), Numbers.signed(other));
        }
        if (Moments.isMoment(one) && Moments.isMoment(other) && Moments.isTime(one) == Moments.isTime(other)) {
            return Moments.common(one, other);
        }
        if (one instanceof SqlType.ListOf list && other instanceof SqlType.ListOf otherList) {
            return new SqlType.ListOf(of(list.element(), otherList.element()));
        }
        if (one instanceof SqlType.MapOf map && other instanceof SqlType.MapOf otherMap) {
            return new SqlType.MapOf(of(map.key(), otherMap.key()), of(map.value(), otherMap.value()));
        }
        if (one.isNested() || other.isNested()) {
            throw Refusal.mismatch(
                    "No type holds both " + one.sql() + " and " + other.sql() + ". Return them as two columns.");
        }
        return VARCHAR;
    }

    private static Value convert(Value value, SqlType target) {
        if (value.type().equals(target) || value.isNull()) {
            return value.as(target);
        }
        if (value.type() instanceof SqlType.ListOf list && target instanceof SqlType.ListOf wanted) {
            return sql(
                    target,
                    "list_transform(#1, lambda _element: #2)",
                    value,
                    convert(sql(list.element(), "_element"), wanted.element()));
        }
        if (value.type() instanceof SqlType.MapOf map && target instanceof SqlType.MapOf wanted) {
            return sql(
                    target,
                    "map_from_entries(list_transform(map_entries(#1), lambda _entry: {'key': #2, 'value': #3}))",
                    value,
                    convert(sql(map.key(), "struct_extract(_entry, 'key')"), wanted.key()),
                    convert(sql(map.value(), "struct_extract(_entry, 'value')"), wanted.value()));
        }
        if (target.equals(VARCHAR)) {
            return TextValues.of(value);
        }
        return target.equals(DOUBLE) ? Numbers.toDouble(value) : value.as(target);
    }
}
