-- Digests of the values that loads wrote to a column before a replay took it from them. Any other value there is
-- someone else's, and no undo may remove its row. The last of the columns is that one, and the others tell the row.
create table dimload.former_value (
    feed    text not null,
    columns text[] not null,
    digests bigint[] not null
);
alter table dimload.former_value replica identity full;

alter table dimload.former_shape drop column last_load;
