sources:
  - {name: visits, path: visits.csv}
transform:
  engine: duckdb_sql
  steps:
    - {step_id: sites, sql: select site from visits}
table:
  columns:
    - {name: site, type: string}
