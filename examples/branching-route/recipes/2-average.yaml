# avg returns a DOUBLE, and the table declares a decimal.
sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: totals
      sql: select site, avg(cast(mm as decimal(6,1))) as rain_mm from readings group by site
table:
  name: rain_per_site
  columns:
    - {name: site, type: string}
    - {name: rain_mm, type: decimal}
