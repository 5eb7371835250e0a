-- The placeholders that each feed's rows took while its lookup inferred members.
create table dimload.inference (
    dimension text not null,
    feed      text not null,
    id        bigint not null,
    primary key (dimension, feed, id)
);
