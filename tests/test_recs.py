"""What readers are promised, whatever the models."""

import csv
import json

import psycopg2
import pytest

from nextstay.database import Database
from tests.homes import nextstay


@pytest.fixture(scope="module")
def reader(published):
    return Database(nextstay(published, "url").stdout.strip())


def test_every_view_column_and_function_has_a_comment(published):
    assert (
        published.database.rows(
            """
        select relname, attname from pg_class
        join pg_attribute on attrelid = pg_class.oid and attnum > 0
        where relnamespace = 'recs'::regnamespace
            and obj_description(pg_class.oid, 'pg_class') || col_description(pg_class.oid, attnum) is null
        union all
        select proname, null from pg_proc
        where pronamespace = 'recs'::regnamespace and obj_description(oid, 'pg_proc') is null
        """
        )
        == []
    )


def test_the_reader_can_read_every_view_and_sees_no_other_schema(reader):
    for view in reader.rows("select viewname from pg_views where schemaname = 'recs'"):
        reader.rows(f"select * from recs.{view['viewname']} limit 3")
    assert reader.value("select count(*) from recs.recommend('own:G00001')") == 10
    usable = "select array_agg(nspname::text) from pg_namespace where has_schema_privilege(oid, 'usage')"
    assert not [schema for schema in reader.value(usable) if schema.startswith("nextstay")]


@pytest.mark.parametrize(
    "statement",
    [
        "delete from recs.checks",
        "update recs.steps set message = ''",
        "create table recs.mine ()",
        "drop view recs.stays",
        "update nextstay_state.pointer set release_id = null",
        "select * from nextstay_raw.reviews",
    ],
)
def test_the_reader_can_change_nothing_even_in_a_writable_transaction(reader, statement):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        reader.execute(f"set transaction read write; {statement}")


def test_csv_keeps_text_from_becoming_a_formula(published):
    query = """select '=1+1' as "@a", -2 as b, ' +x' as c, 'a,"b"' as d, null as e, '100%' as f"""
    rows = list(csv.reader(nextstay(published, "sql", query, "--csv").stdout.splitlines()))
    assert rows == [["'@a", "b", "c", "d", "e", "f"], ["'=1+1", "-2", "' +x", 'a,"b"', "", "100%"]]


def test_a_table_cannot_send_the_terminal_commands(published):
    assert nextstay(published, "sql", input=r"select E'a\x1b[2Jb' as t").stdout == "t\na [2Jb\n"


def test_a_faulty_query_gives_postgres_own_message(published):
    assert (
        'column "nme" does not exist'
        in nextstay(published, "sql", "select nme from recs.hotels", status=1).stderr
    )


def test_recommend_takes_the_users_own_key_and_a_place_in_any_case(published):
    by_key = nextstay(published, "recommend", "G00001", "--destination", "kestrin", "-n", 3, "--json")
    rows = json.loads(by_key.stdout)
    assert [(row["rank"], row["destination"]) for row in rows] == [
        (1, "Kestrin"),
        (2, "Kestrin"),
        (3, "Kestrin"),
    ]
    assert by_key.stderr == ""
    assert "Kestrin" in nextstay(published, "recommend", "G00001", "--destination", "kestrn", status=1).stderr
