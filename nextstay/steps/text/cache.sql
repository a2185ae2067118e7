-- name: by_stay
select
    stays.stay,
    {columns}
from nextstay_releases.stays
inner join nextstay_state.text_analyses using (text_hash)
where stays.release_id = %(release_id)s and text_analyses.model_id = %(model_id)s;

-- name: analyze
-- Until it has seen the new model's id, the planner expects one row and picks hopeless joins.
analyze nextstay_state.text_analyses (model_id, text_hash, is_learnt);
