-- name: steps
select steps.* from nextstay_state.steps
inner join nextstay_state.runs using (release_id)
where runs.airflow_run_id = %(airflow_run_id)s
order by steps.started_at;
