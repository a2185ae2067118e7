-- name: lock_pointer
select release_id from nextstay_state.pointer for update;

-- name: kept
select release_id from recs.releases
union all
select release_id from nextstay_state.runs where status = 'building' and %(is_being_built)s
order by release_id;

-- name: note_replaced
update nextstay_state.runs set replaced_release_id = %(replaced)s where release_id = %(release_id)s;

-- name: replaced
select earlier.release_id
from nextstay_state.runs as later
inner join nextstay_state.runs as earlier on later.replaced_release_id = earlier.release_id
where later.release_id = %(release_id)s and not earlier.is_pruned;

-- name: point
update nextstay_state.runs set status = 'published', published_at = now() where release_id = %(release_id)s;
update nextstay_state.pointer set release_id = %(release_id)s;
