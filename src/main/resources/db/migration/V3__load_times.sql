alter table dimload.load
    -- The time that a loaded file took effect at, and where that came from. The time is null where each row has its own.
    add column effective_at  timestamptz,
    add column dated_by      text check (dated_by in ('as_of', 'name', 'arrival', 'rows')),
    add column unpacked_hash text,    -- Of a compressed file's content.
    add column ended_line    boolean; -- Whether its last line had a line end.

create index on dimload.load (feed, effective_at) where effective_at is not null;
create index on dimload.load (feed, unpacked_hash) where unpacked_hash is not null;

-- Dating an older load takes its feed's time zone, so the feed's next load does it.
create index on dimload.load (feed) where dated_by is null and status = 'loaded';
