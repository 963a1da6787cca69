-- config: materialized=incremental, unique_key=id, incremental_filter=where id > (select max(id) from {this})
-- description: Reads no table, so no version of another is in its fingerprint
-- assert: id > 0
-- assert: row_count > 0, severity=warn
-- col: id: A number
select twice(1) as id
