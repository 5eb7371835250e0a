-- In a database that publishes all its tables, one with no primary key can otherwise take no update and no delete.
alter table dimload.journal replica identity full;
alter table dimload.created replica identity full;
alter table dimload.sighting replica identity full;
alter table dimload.fact_block replica identity full;

-- The table that each feed loads, with enough about it to know it again under another name, or to tell it from another.
-- A feed name with a space in it is that of a history that was set aside, when its feed went on to another table.
create table dimload.known_table (
    feed           text primary key,
    holds_facts    boolean not null,
    journal_name   text not null, -- Seeds dimload.journal.member, so it stays when the feed is renamed.
    table_schema   text not null,
    table_name     text not null,
    table_oid      oid,
    ledger_oid     oid not null,  -- That of dimload.load. After a restore it differs, and table_oid means nothing.
    column_names   text[] not null,
    column_numbers integer[] not null,
    -- Some of a dimension's rows: the surrogate key, a hash of the business key, and the row's xmin.
    sample_ids     bigint[] not null default '{}',
    sample_keys    bigint[] not null default '{}',
    sample_writers bigint[] not null default '{}'
);

insert into dimload.known_table
select distinct on (f.feed) f.feed, f.holds_facts, f.feed,
       coalesce(n.nspname, split_part(f.name, '.', 1)), coalesce(c.relname, substr(f.name, strpos(f.name, '.') + 1)),
       c.oid, 'dimload.load'::regclass,
       array(select attname::text from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum),
       array(select attnum::integer from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum)
from (select feed, cardinality(rules) = 0 as holds_facts, table_name as name, load_id from dimload.state
      union all
      select fact_feed, true, table_schema || '.' || table_name, 0 from dimload.fact_link) f
left join (pg_class c join pg_namespace n on n.oid = c.relnamespace)
       on n.nspname || '.' || c.relname = f.name collate "C" and c.relkind in ('r', 'p')
order by f.feed, f.load_id desc;

-- The names that the columns had during the load, where one has been renamed since. The journal's digests go by them.
alter table dimload.state drop column table_name, add column written_as text[];

-- Blocks of facts that a dimension's load moved now name their feed and column, and not their table.
update dimload.fact_block b set columns = array[l.fact_feed, l.column_name] from dimload.fact_link l
where b.kind = 'MOVED'
  and b.columns = array['"' || replace(l.table_schema, '"', '""') || '"."' || replace(l.table_name, '"', '""') || '"',
                        '"' || replace(l.column_name, '"', '""') || '"'];

delete from dimload.fact_link l using dimload.known_table k
where k.feed = l.fact_feed and (k.table_schema, k.table_name) <> (l.table_schema, l.table_name);
alter table dimload.fact_link drop column table_schema, drop column table_name;
alter table dimload.fact_link add primary key (fact_feed, column_name);
