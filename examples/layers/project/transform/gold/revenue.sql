@config materialized=table
@description Revenue per region

select region, count(*) as sales, sum(amount) as revenue
from silver.sales left join seeds.shops using (shop)
group by region
