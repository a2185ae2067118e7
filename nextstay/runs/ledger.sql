-- name: has_data
select exists (select from nextstay_raw.reviews) or exists (select from nextstay_raw.bookings);

-- name: building
select
    *,
    now() - seen_at as idle_for
from nextstay_state.runs
where status = 'building';

-- name: begin
insert into nextstay_state.runs (airflow_run_id, runner, run_name, settings, models, is_for_publishing)
values (%(airflow_run_id)s, %(runner)s, %(run_name)s, %(settings)s, %(models)s, %(is_for_publishing)s)
returning release_id;

-- name: is_running_in_airflow
select exists(select from nextstay_airflow.dag_run where run_id = %(run_id)s and state in ('queued', 'running'));

-- name: fail
update nextstay_state.steps set status = 'failed', seconds = 0
where release_id = %(release_id)s and status = 'running' and %(is_dead)s;
update nextstay_state.runs set status = 'failed', reason = %(reason)s
where release_id = %(release_id)s and status = 'building'
returning release_id;

-- name: run
select
    *,
    release_id = (select max(newest.release_id) from nextstay_state.runs as newest) as is_newest
from nextstay_state.runs
where release_id = %(release_id)s;

-- name: start_step
-- Clearing the failed task in Airflow takes the run up again.
update nextstay_state.runs set status = 'building', reason = null
where release_id = %(release_id)s and status = 'failed' and exists (
    select from nextstay_state.steps
    where steps.release_id = runs.release_id and steps.step = %(step)s and steps.status = 'failed'
);
insert into nextstay_state.steps (release_id, step, status) values (%(release_id)s, %(step)s, 'running')
on conflict (release_id, step) do update set status = 'running', message = null, started_at = now(), seconds = null;

-- name: end_step
update nextstay_state.steps
set status = %(status)s, message = %(message)s, seconds = extract(epoch from now() - started_at)
where release_id = %(release_id)s and step = %(step)s;
update nextstay_state.runs set seen_at = now() where release_id = %(release_id)s;
