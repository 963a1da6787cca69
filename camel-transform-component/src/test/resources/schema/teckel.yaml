transformation: [{name: one, sql: select 1 as n}]
table: {columns: [{name: n, type: integer}]}
