@config materialized=incremental
select k, n from seeds.batch
