-- name: outcome
select
    runs.release_id,
    runs.status,
    runs.reason,
    failed.step as failed_step,
    failed.message as failure,
    (
        select string_agg(checks.detail, '. ' order by checks.check_name) from nextstay_state.checks
        where checks.release_id = runs.release_id and not checks.is_passed and checks.suite != 'gate'
    ) as failed_rows
from nextstay_state.runs
left join nextstay_state.steps as failed on runs.release_id = failed.release_id and failed.status = 'failed'
where runs.airflow_run_id = %(airflow_run_id)s
order by failed.started_at;
