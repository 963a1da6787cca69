transformation: [{name: one, sql: "select 1 as n, 2 as m"}]
tables:
  - name: stock
    from: one
    grain: [n]
    columns: [{name: n, type: integer}, {name: m, type: integer}]
    partition_by: [n]
    mode: upsert
    newest_by: m
    delete_when: m = 0
    changes: true
    keep_changes: 10
    keep_batches: 1000
    checks: [m > 0]
tests: [{name: one row, table: stock, expect: [{n: 1, m: 2}]}]
