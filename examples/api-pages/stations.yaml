sources:
  - name: pages
    kind: collection      # with no glob or pages, so the route supplies them
    format: json
    union_columns: true   # the API leaves out a key that has no value
    json:
      records: "$.stations[*]"
      carry: {as_of: "$.as_of"}
transform:
  engine: duckdb_sql
  steps:
    - step_id: typed
      sql: select id, name, height_m::decimal(6,2) as height_m, as_of::date as as_of, page_url from pages
table:
  name: stations
  grain: [id]
  columns:
    - {name: id, type: string}
    - {name: name, type: string}
    - {name: height_m, type: decimal}
    - {name: as_of, type: date}
    - {name: page_url, type: string}
