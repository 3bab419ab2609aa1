-- Every row finds its part, and there are a thousand groups.
select p_brand as brand, p_container as container, count(*) as lines, sum(l_extendedprice) as gross, max(l_quantity) as most
from lineitem join part on l_partkey = p_partkey group by 1, 2 order by 1, 2
