sources:
  - name: orders          # the message's body
    entry: "orders-*.csv"
    csv: {only: "D,", names: [kind, id, article, amount]}
  - name: trailer
    same_as: orders       # the same entry of the same zip
    csv: {only: "T,", names: [kind, orders]}
transform:
  engine: duckdb_sql
  steps:
    - step_id: typed
      sql: select id, article, amount::decimal(10,2) as amount from orders
table:
  name: orders
  grain: [id]
  columns:
    - {name: id, type: string}
    - {name: article, type: string}
    - {name: amount, type: decimal}
checks:
  # Without a trailer there is no count, and no table has -1 rows.
  - row_count = (select coalesce(max(orders::int), -1) from trailer)
