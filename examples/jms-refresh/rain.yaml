parameters:
  - {name: since, type: date}
sources:
  - {name: readings, path: readings.csv}
transform:
  engine: duckdb_sql
  steps:
    - step_id: totals
      sql: |
        select site, cast(sum(cast(mm as decimal(6,1))) as decimal(9,1)) as rain_mm
        from readings
        where cast(day as date) >= $since
        group by site
table:
  name: rain
  grain: [site]
  columns:
    - {name: site, type: string}
    - {name: rain_mm, type: decimal}
