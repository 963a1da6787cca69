sources: [{name: numbers}]
transformation: [{name: typed, sql: "select n::int as n from numbers"}]
table: {columns: [{name: n, type: integer}]}
tests: [{name: one row, given: {numbers: [{n: "1"}]}, expect: [{n: 1}]}]
