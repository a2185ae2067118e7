-- name: database
select current_database();

-- name: password
insert into nextstay_state.facts (fact, content) values ('reader_password', to_jsonb(%(fresh)s::text))
on conflict do nothing;
select content from nextstay_state.facts where fact = 'reader_password';

-- name: reads_everything
select bool_and(has_table_privilege(oid, 'select') and has_schema_privilege(relnamespace, 'usage'))
from pg_class
where
    relnamespace = 'recs'::regnamespace
    and relkind = 'v'
    and relowner = (select nspowner from pg_namespace where nspname = 'recs');

-- name: role_exists
select 1 from pg_roles where rolname = %(role)s;

-- name: create_role
create role {role} login;

-- name: grant
alter role {role} password %(verifier)s;
alter role {role} set default_transaction_read_only = on;
grant connect on database {database} to {role};
grant usage on schema recs to {role};
grant select on all tables in schema recs to {role};
alter default privileges in schema recs grant select on tables to {role};
