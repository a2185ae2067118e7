-- name: record
select * from nextstay_state.runs where release_id = %(release_id)s;

-- name: set_mlflow_run
update nextstay_state.runs set mlflow_run_id = %(run_id)s, mlflow_experiment_id = %(experiment_id)s
where release_id = %(release_id)s;

-- name: withdrawn
select coalesce(array_agg(hotel_ids.hotel), '{}')
from nextstay_releases.hotel_ids
inner join nextstay_state.withdrawals on hotel_ids.hotel_id = withdrawals.hotel_id
where hotel_ids.release_id = %(release_id)s;

-- name: delete
delete from {table} where ({columns}) = %(values)s;

-- name: analyze
analyze {table} ({columns});

-- name: store_metrics
delete from nextstay_state.model_metrics where release_id = %(release_id)s and model = %(model)s;
insert into nextstay_state.model_metrics (release_id, model, metric, value)
select
    %(release_id)s,
    %(model)s,
    unnest(%(metrics)s::text[]),
    unnest(%(values)s::double precision[]);
