-- A semi join with a large side, which a function filters.
select o_orderpriority as priority, count(*) as placed, min(o_orderdate) as earliest
from orders
where o_totalprice > 200000 and exists (select 1 from lineitem where l_orderkey = o_orderkey and l_commitdate < l_receiptdate)
group by 1 order by 1
