# Only a SELECT may be a step.
sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: totals
      sql: delete from readings
table:
  name: rain_per_site
  columns:
    - {name: site, type: string}
    - {name: rain_mm, type: decimal}
