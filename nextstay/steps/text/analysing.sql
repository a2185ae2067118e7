-- name: unseen
select min(record_id) as record_id
from nextstay_releases.stays
where
    release_id = %(release_id)s
    and mod(get_byte(uuid_send(text_hash), 0), %(shards)s) = %(shard)s
    and not exists (
        select from nextstay_state.text_analyses
        where text_analyses.model_id = %(model_id)s and text_analyses.text_hash = stays.text_hash
    )
group by text_hash;
