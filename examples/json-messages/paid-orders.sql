select id,
       upper(customer.country) as country,
       len(lines) as line_count,
       list_sum([line.qty * line.price::decimal(9,2) for line in lines]) as total
from orders
where status = 'paid'
