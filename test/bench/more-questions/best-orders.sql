-- The first rows of each of many groups, written as Parquet, in any order.
select o_custkey as buyer, o_orderkey as id, o_orderdate as ordered, o_totalprice as total
from (select *, row_number() over (partition by o_custkey order by o_totalprice desc, o_orderkey) as place from orders) ranked
where place <= 3
