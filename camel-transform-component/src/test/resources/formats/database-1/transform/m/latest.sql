select max(n) as n from m.history
