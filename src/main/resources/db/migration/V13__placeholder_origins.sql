-- The feed whose lookup added a placeholder. Null where that is not known, and for a member that a repair left behind.
alter table dimload.placeholder add column inferred_by text;

-- Where only one feed looks a dimension up, and no repair can have left a member behind, it was that feed.
update dimload.placeholder p set inferred_by = l.fact_feed
from (select dimension, min(fact_feed) as fact_feed from dimload.fact_link
      group by dimension having count(distinct fact_feed) = 1) l
where l.dimension = p.feed
  and not exists (select 1 from dimload.load where feed = p.feed and status = 'undone')
  and not exists (select 1 from dimload.repair where feed = p.feed and kind = 'replay');
