sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: totals
      sql: |
        select cast(date_trunc('month', cast(day as date)) as date) as month,
               cast(sum(cast(mm as decimal(6,1))) as decimal(9,1)) as rain_mm
        from readings
        group by all
table:
  name: by_month
  columns:
    - {name: month, type: date}
    - {name: rain_mm, type: decimal}
