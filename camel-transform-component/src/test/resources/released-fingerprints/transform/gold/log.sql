-- config: materialized=incremental, incremental_strategy=append
-- assert: row_count > 0, severity=warn
-- col: mm: Rain
select twice(mm::int) as mm, name from landing.plain, seeds.names
