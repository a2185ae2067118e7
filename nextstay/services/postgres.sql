-- Single-user mode reads one statement a line.

-- name: create_database
create role nextstay login createrole createdb password %(password)s;
create database nextstay owner nextstay;
revoke all on database postgres, template1, nextstay from public;
grant connect on database postgres to nextstay;

-- name: close_to_others
revoke all on schema public from public;
grant all on schema public to nextstay;
revoke execute on function lo_creat, lo_create, lo_from_bytea from public;
