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
    reason,
    started_at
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
