# Who had which plan, and when. A history takes the whole present state, so its source is the table of customers.yaml.
clock: pinned
sources:
  - {name: customers}
transform:
  engine: duckdb_sql
  steps:
    - step_id: present
      sql: select cast(id as integer) as id, name, plan from customers
table:
  name: plans
  grain: [id]
  mode: history
  columns:
    - {name: id, type: integer}
    - {name: name, type: string}
    - {name: plan, type: string}
