-- name: retire
with ranked as (
    select
        release_id,
        status,
        row_number() over (
            partition by status order by published_at desc nulls last, release_id desc
        ) as newness
    from nextstay_state.runs
    where not is_pruned and status != 'building'
)

update nextstay_state.runs
set is_pruned = true
from ranked
where
    runs.release_id = ranked.release_id
    and ranked.newness > case ranked.status
        when 'published' then %(published)s
        when 'failed' then 0
        else %(unpublished)s
    end;

-- name: uncleared
select
    release_id,
    mlflow_run_id
from nextstay_state.runs
where is_pruned and not is_cleared
order by release_id;

-- name: delete
delete from {table} where release_id = any(%(releases)s);

-- name: cleared
update nextstay_state.runs set is_cleared = true where release_id = %(release_id)s;

-- name: forget_steps
with old as (
    select release_id from nextstay_state.runs
    where is_cleared and started_at < now() - make_interval(days => %(days)s)
),

old_checks as (
    delete from nextstay_state.checks where release_id in (select old.release_id from old)
)

delete from nextstay_state.steps where release_id in (select old.release_id from old);
