-- name: comments
select
    nspname,
    obj_description(oid, 'pg_namespace') as remark
from pg_namespace
where nspname = any(%(schemas)s);

-- name: create_schema
create schema {schema};
comment on schema {schema} is %(comment)s;

-- name: create_ledger
create table nextstay_state.migrations (
    migration text primary key,
    applied_at timestamptz not null default now()
);

-- name: applied
select migration from nextstay_state.migrations;

-- name: record
insert into nextstay_state.migrations (migration) values (%(name)s);

-- name: tables_with
select
    table_schema,
    table_name
from information_schema.columns
inner join information_schema.tables using (table_schema, table_name)
where column_name = %(name)s and table_schema = any(%(schemas)s) and table_type = 'BASE TABLE'
order by table_schema, table_name;

-- name: vacuum
-- The space is left for new rows: giving it back would take a lock that readers wait for.
vacuum (analyze, truncate false, skip_locked) {tables};
