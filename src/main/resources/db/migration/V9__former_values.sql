-- A column that has left its feed. It is the last of the columns, and those before it tell its rows apart.
create table dimload.former_column (
    id      serial primary key,
    feed    text not null,
    columns text[] not null
);

-- A digest of those columns for each row to which a load gave a value. Any other value there is someone else's.
create table dimload.former_value (
    column_id integer not null,
    digest    bigint not null
);
create index on dimload.former_value (column_id, digest);
alter table dimload.former_value replica identity full;

alter table dimload.former_shape drop column last_load;
