# The present customers. A delta holds only those that changed on its day.
parameters:
  - {name: day, type: date}
sources:
  - {name: delta}
transform:
  engine: duckdb_sql
  steps:
    - step_id: typed
      sql: select cast(id as integer) as id, name, plan, $day as changed_on, action from delta
table:
  name: customers
  grain: [id]
  mode: upsert
  newest_by: changed_on            # so a late delta undoes nothing newer
  delete_when: action = 'leave'
  changes: true
  columns:
    - {name: id, type: integer, nullable: false}
    - {name: name, type: string}
    - {name: plan, type: string}
    - {name: changed_on, type: date}
