@config materialized=table
@col amount: In euros
@assert unique(id)
@assert amount >= 0

select cast(id as integer) as id, lower(trim(shop)) as shop, euros(cents) as amount
from bronze.sales
