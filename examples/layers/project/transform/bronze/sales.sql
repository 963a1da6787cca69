@config materialized=incremental, unique_key=id
@description Every sale as it was delivered. A later file corrects an earlier one by id.

select id, shop, cents from landing.sales
