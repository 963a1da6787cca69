sources:
  - name: readings # no path: the dropped file is its data
transform:
  engine: duckdb_sql
  steps:
    - step_id: daily
      sql: |
        select site, cast(day as date) as day, cast(mm as decimal(6,1)) as rain_mm
        from readings
    - step_id: monthly
      sql: |
        select site, cast(date_trunc('month', day) as date) as month,
               cast(sum(rain_mm) as decimal(9,1)) as rain_mm
        from daily
        group by all
table:
  name: monthly_rain
  grain: [site, month]
  columns:
    - {name: site, type: string, nullable: false}
    - {name: month, type: date, nullable: false}
    - {name: rain_mm, type: decimal}
units:
  - {column: rain_mm, unit: mm}
