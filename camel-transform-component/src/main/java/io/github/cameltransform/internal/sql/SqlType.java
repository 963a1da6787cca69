package io.github.cameltransform.internal.sql;

import static io.github.cameltransform.internal.support.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.github.cameltransform.internal.support.Names;
import java.util.List;
import java.util.Optional;

/** One of DuckDB's types, taken apart as far as we look into it. */
public sealed interface SqlType extends TypeTraits {
    /** That of a bare NULL, and of a column that holds nothing else. DuckDB casts it to any type. */
    Scalar NULL = new Scalar("\"NULL\"");

    Scalar BOOLEAN = new Scalar("BOOLEAN");
    Scalar TINYINT = new Scalar("TINYINT");
    Scalar SMALLINT = new Scalar("SMALLINT");
    Scalar INTEGER = new Scalar("INTEGER");
    Scalar BIGINT = new Scalar("BIGINT");
    Scalar HUGEINT = new Scalar("HUGEINT");
    Scalar FLOAT = new Scalar("FLOAT");
    Scalar DOUBLE = new Scalar("DOUBLE");
    Scalar VARCHAR = new Scalar("VARCHAR");
    Scalar BLOB = new Scalar("BLOB");
    Scalar JSON = new Scalar("JSON");
    Scalar UUID = new Scalar("UUID");
    Scalar DATE = new Scalar("DATE");
    Scalar TIME = new Scalar("TIME");
    Scalar TIME_NS = new Scalar("TIME_NS");
    Scalar TIMESTAMP = new Scalar("TIMESTAMP");
    Scalar TIMESTAMP_NS = new Scalar("TIMESTAMP_NS");
    Scalar TIMESTAMPTZ = new Scalar("TIMESTAMP WITH TIME ZONE");
    Scalar TIMESTAMPTZ_NS = new Scalar("TIMESTAMPTZ_NS");
    Scalar INTERVAL = new Scalar("INTERVAL");

    /** From the spelling that DESCRIBE gives. */
    static SqlType parse(String spelling) {
        return new SqlTypeReader(spelling).type();
    }

    /** Any type that has no parts for us, an enum or a union too. */
    record Scalar(String sql) implements SqlType {}

    record Decimal(int precision, int scale) implements SqlType {
        public static final int MAX_PRECISION = 38;

        @Override
        public String sql() {
            return "DECIMAL(" + precision + "," + scale + ")";
        }
    }

    /** A list, or an array of a fixed length. */
    record ListOf(SqlType element) implements SqlType {
        @Override
        public String sql() {
            return element.sql() + "[]";
        }
    }

    record MapOf(SqlType key, SqlType value) implements SqlType {
        @Override
        public String sql() {
            return "MAP(" + key.sql() + ", " + value.sql() + ")";
        }
    }

    /** One that reaches DuckDB has at least one field. */
    record Struct(List<Field> fields) implements SqlType {
        @Override
        public String sql() {
            return fields.stream()
                    .map(field -> identifier(field.name()) + " " + field.type().sql())
                    .collect(joining(", ", "STRUCT(", ")"));
        }
    }

    /** A column of a relation, or a field of a struct. */
    record Field(String name, SqlType type) {

        /** The one of that name, as SQL compares names. */
        public static Optional<Field> find(List<Field> fields, String name) {
            String key = Names.key(name);
            return fields.stream()
                    .filter(field -> Names.key(field.name()).equals(key))
                    .findFirst();
        }

        public static List<String> names(List<Field> fields) {
            return fields.stream().map(Field::name).toList();
        }
    }
}
