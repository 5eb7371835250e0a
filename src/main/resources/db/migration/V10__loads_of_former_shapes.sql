-- The load that had these columns. It is null for the columns of a dimension's lookups.
alter table dimload.former_shape add column load_id bigint;

-- Earlier replays did not record that, so each load in force may have had any of them.
insert into dimload.former_shape
select feed, former.columns, former.rules, state.load_id
from dimload.former_shape former join dimload.state using (feed)
where not former.columns <@ state.columns;
