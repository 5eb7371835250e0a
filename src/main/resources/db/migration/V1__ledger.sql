-- One row for each file or query, however it ended.
create table dimload.load (
    id             bigserial primary key,
    feed           text not null,
    name           text not null,
    claim          uuid unique,
    size           bigint not null,
    hash           text,
    as_of          timestamptz,
    arrived_at     timestamptz not null,
    retries        bigint,
    status         text not null check (status in ('loaded', 'skipped', 'failed', 'undone')),
    error          text,
    notes          text[] not null,
    keeps_place    boolean not null,
    started_at     timestamptz not null,
    millis         bigint not null,
    rows_read      bigint not null,
    rows_rejected  bigint not null,
    rows_duplicate bigint not null,
    rows_deleted   bigint not null,
    rows_new       bigint not null,
    rows_inferred  bigint not null,
    rows_type2     bigint not null,
    rows_type3     bigint not null,
    rows_type1     bigint not null,
    rows_unchanged bigint not null,
    rows_fixed     bigint not null,
    rows_retired   bigint not null
);
create index on dimload.load (feed, id);
create index on dimload.load (feed, arrived_at);
create index on dimload.load (feed, name, id);
create index on dimload.load (feed, hash);
create index on dimload.load (id) where status = 'failed';
create index on dimload.load (retries) where retries is not null;

-- A few changes of each load, for people to look at.
create table dimload.sample (
    load_id     bigint not null,
    position    integer not null,
    outcome     text not null,
    key         text not null,
    column_name text,
    before      text,
    after       text,
    primary key (load_id, position)
);

-- Where a feed stood after each load whose changes are still in its table. The tables below hold rows for these only.
create table dimload.state (
    load_id       bigint primary key,
    feed          text not null,
    table_name    text not null,
    key           text[] not null,
    columns       text[] not null,
    rules         text[] not null,
    absent        text[] not null,
    fills         text[] not null,
    pending       text[] not null,
    epoch         bigint not null,
    horizon       timestamptz,
    since         timestamptz,
    last_snapshot timestamptz,
    has_rows      boolean not null
);
create index on dimload.state (feed, load_id);

-- What a load observed of a member, and how to reverse what it did to its rows. The entry is JSON.
create table dimload.journal (
    member  bigint not null,
    load_id bigint not null,
    line    bigint not null,
    latest  bigint not null, -- Of its observations, in microseconds since 1970.
    strays  smallint not null,
    entry   text not null
);
create index on dimload.journal (member);
create index on dimload.journal (load_id);
create index on dimload.journal (load_id) where strays > 0;

-- The surrogate keys of the new members that a load wrote no journal entry for.
create table dimload.created (
    feed     text not null,
    load_id  bigint not null,
    first_id bigint not null,
    last_id  bigint not null
);
create index on dimload.created (feed, last_id);
create index on dimload.created (load_id);

-- The members that a load found unchanged, as a deflated 64-bit Roaring bitmap. Null means all: a snapshot.
create table dimload.sighting (
    load_id       bigint not null,
    feed          text not null,
    at            timestamptz,
    rider_columns text[] not null,
    rider_values  text[] not null,
    members       bytea,
    only_absence  boolean not null -- A snapshot whose rows carry their own times says nothing of those that it lists.
);
create index on dimload.sighting (feed, at);
create index on dimload.sighting (load_id);

-- The fact columns that hold a dimension's surrogate keys.
create table dimload.fact_link (
    table_schema text not null,
    table_name   text not null,
    column_name  text not null,
    fact_feed    text not null,
    dimension    text not null,
    time_column  text,
    zone         text not null,
    horizon      timestamptz,
    primary key (table_schema, table_name, column_name)
);

-- The fact rows that a load added, updated or removed.
create table dimload.fact_block (
    load_id  bigint not null,
    kind     text not null,
    columns  text[] not null,
    literals text[] not null
);
create index on dimload.fact_block (load_id);

-- For a surrogate key that undo removed, another of the same member, since fact blocks may still hold the first.
create table dimload.forwarding (
    dimension text not null,
    gone      bigint not null,
    kept      bigint not null,
    primary key (dimension, gone)
);
