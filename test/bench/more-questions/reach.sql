-- Distinct counts and a median, in a few groups.
select l_shipmode as mode, count(distinct l_suppkey) as suppliers, median(cast(l_quantity as double)) as median_units
from lineitem where l_shipdate >= date '1995-01-01' group by 1 order by 1
