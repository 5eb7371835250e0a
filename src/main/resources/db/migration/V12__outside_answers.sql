-- What a load's rows came to where that may depend on other tables, so that a replay can tell whether those have changed.
-- All are as of the load's latest replay, and null for a load of an earlier release.
alter table dimload.input
    drop column left_out,
    add column rejected       bigint[], -- How many rows were rejected, by a short hash of their keys.
    add column source_rules   bigint,   -- A digest of the settings that make a file into the transform's result.
    add column transform      text,     -- Only one that reads other tables. Empty if it may hold a secret or an erased value.
    add column result_columns text[],   -- Those of the transform's result that the feed read.
    add column result_digest  bigint;   -- Of the result's rows in those columns, in any order. Null with no transform.

-- What the lookups of a load of facts found in a table that no feed loads.
create table dimload.lookup_answer (
    load_id    bigint not null,
    table_name text not null,
    table_oid  bigint not null,   -- A table that is renamed keeps its oid, and one that is made anew keeps its name.
    keys       bigint[] not null, -- A hash of each business key, with the columns that it was looked up by.
    ids        bigint[] not null  -- The surrogate key of each, or null where the table had none.
);
create index on dimload.lookup_answer (load_id);
alter table dimload.lookup_answer replica identity full;
