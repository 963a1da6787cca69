# No reading is dry, so the check fails: a permanent error.
sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: dry
      sql: select site, cast(day as date) as day from readings where cast(mm as decimal(6,1)) = 0
table:
  name: dry_days
  columns:
    - {name: site, type: string}
    - {name: day, type: date}
checks:
  - row_count > 0
