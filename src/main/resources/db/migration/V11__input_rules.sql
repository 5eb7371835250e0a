-- Both are as of the load's latest replay, if it has had one. They are null where an earlier release did not record them.
alter table dimload.input
    add column rules    bigint, -- A digest of the settings that decide what its rows became.
    add column left_out bigint; -- How many of its rows were rejected or filtered. Null until a replay.
