-- Three joins, and many groups with long keys.
select c_custkey as id, c_name as buyer, n_name as country, sum(l_extendedprice * (1 - l_discount)) as lost
from lineitem join orders on l_orderkey = o_orderkey join customer on o_custkey = c_custkey join nation on c_nationkey = n_nationkey
where l_returnflag = 'R' and o_orderdate >= date '1993-01-01' and o_orderdate < date '1994-01-01'
group by 1, 2, 3 order by lost desc, id limit 20
