-- name: release
select
    release_id,
    published_at,
    as_of
from recs.releases
where is_current;

-- name: last_run
select
    release_id,
    status,
    started_at,
    case when status != 'published' then reason end as reason
from nextstay_state.runs
order by release_id desc
limit 1;

-- name: sources
select
    source,
    status,
    message,
    last_collected_at
from recs.sources
order by source;

-- name: is_paused
select is_paused from nextstay_airflow.dag
where dag_id = %(dag_id)s;
