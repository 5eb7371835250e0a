-- For each key of the range: its member, as dimload.journal numbers it, and a digest of its row as the load wrote it.
-- They tell a hand edit, and whose key a fact holds after the table was dropped. Null for a load of format 1.
alter table dimload.created add column members bigint[], add column digests integer[];

-- The business key of each placeholder, which no file of the dimension need ever hold.
create table dimload.placeholder (
    feed text not null,
    id   bigint not null,
    key  text[] not null,
    primary key (feed, id)
);

-- What loading a file again needs beside its line in dimload.load. A load of format 1 has no row until it is pruned or erased.
create table dimload.input (
    load_id     bigint primary key,
    forced      boolean,
    hashes      text[] not null default '{}', -- Of a query's result, and of the file after each erasure.
    file_pruned boolean not null default false,
    undo_pruned boolean not null default false
);

-- The members whose values no load may store.
create table dimload.erasure (
    feed        text not null,
    key_columns text[] not null,
    key         text[] not null,
    columns     text[] not null,   -- Empty for all but the key.
    starts      bigint[] not null, -- When versions began that differed only in those columns, in microseconds since 1970.
    lifted      boolean not null,
    primary key (feed, key)
);

create table dimload.repair (
    id      bigserial primary key,
    feed    text not null,
    kind    text not null check (kind in ('replay', 'undo', 'erase', 'lift', 'prune')),
    done_at timestamptz not null default clock_timestamp(),
    done_by text not null default current_user,
    summary text not null
);
create index on dimload.repair (feed, id);

-- The columns and rules of loads as they were before a replay. A column that the feed has dropped still holds their values.
create table dimload.former_shape (
    feed    text not null,
    columns text[] not null,
    rules   text[] not null
);
