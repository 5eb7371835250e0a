-- What a load's rows came to where that may depend on other tables, so that a replay can tell whether those have changed.
-- All three are as of the load's latest replay. They are null for a load of an earlier release, and once an erasure has
-- rewritten its file.
alter table dimload.input
    drop column left_out,
    add column source_rules bigint, -- A digest of the settings that make a file into the transform's result.
    add column transformed  bigint, -- A digest of that result's rows, in any order. It is 0 with no transform.
    add column rejected     bytea;  -- A bit for each line that was rejected.

-- What a load's lookups found in a table that no feed loads.
create table dimload.lookup_answer (
    load_id    bigint not null,
    table_name text not null,
    keys       bigint[] not null, -- A hash of each business key, with the columns that it was looked up by.
    ids        bigint[] not null  -- The surrogate key of each, or null where the table had none.
);
create index on dimload.lookup_answer (load_id);
alter table dimload.lookup_answer replica identity full;
