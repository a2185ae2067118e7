-- name: set_aside
update nextstay_state.runs set status = %(status)s, reason = %(reason)s
where release_id = %(release_id)s and status = 'building';

-- name: discard
update nextstay_state.runs set is_pruned = true where release_id = %(release_id)s;

-- name: seconds
select jsonb_object_agg('seconds/' || regexp_replace(step, '[^a-zA-Z0-9_]', '/', 'g'), seconds)
from nextstay_state.steps
where release_id = %(release_id)s and seconds is not null;
