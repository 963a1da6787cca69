sources:
  - {name: events, kind: stream}
transform:
  engine: duckdb_sql
  steps:
    - step_id: readings
      sql: |
        select cast(sequence as bigint) as place,
               message ->> 'gauge' as gauge,
               cast(message ->> 'mm' as decimal(6,1)) as mm
        from events
        where message_type = 'reading'
    - step_id: gauges
      sql: |
        select gauge, count(*) as readings, arg_max(mm, place) as latest_mm
        from readings
        group by gauge
table:
  name: gauges
  grain: [gauge]
  columns:
    - {name: gauge, type: string}
    - {name: readings, type: integer}
    - {name: latest_mm, type: decimal}
