-- The load that had these columns. It is null for the columns of a dimension's lookups.
alter table dimload.former_shape add column load_id bigint;

-- Earlier replays did not record that, so each load in force may have had any of them.
insert into dimload.former_shape
select feed, former.columns, former.rules, state.load_id
from dimload.former_shape former join dimload.state using (feed)
where not former.columns <@ state.columns;

-- A lifted erasure goes on holding for the loads up to this one, when they are replayed. It is null while in force.
alter table dimload.erasure replica identity full;
alter table dimload.erasure drop constraint erasure_pkey, alter column lifted drop not null;
alter table dimload.erasure alter column lifted type bigint using case when lifted then 0 end;
alter table dimload.erasure rename column lifted to lifted_after;
create unique index on dimload.erasure (feed, key) where lifted_after is null;

-- The list of repairs tells when, unless it shows the key shortened.
update dimload.erasure set lifted_after = (
    select coalesce(max(load.id), 0) from dimload.repair join dimload.load on load.started_at < repair.done_at
    where repair.feed = erasure.feed and load.feed = erasure.feed and kind = 'lift'
      and starts_with(summary, 'key "' || array_to_string(key, ', ') || '":'))
where lifted_after = 0;
