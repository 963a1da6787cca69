create macro euros(cents) as cast(cast(cents as bigint) * 0.01 as decimal(18,2));
