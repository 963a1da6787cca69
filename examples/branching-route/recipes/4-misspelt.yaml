# The source has no column named millimetres.
sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: totals
      sql: select site, cast(millimetres as decimal(6,1)) as rain_mm from readings
table:
  name: rain_per_site
  columns:
    - {name: site, type: string}
    - {name: rain_mm, type: decimal}
