-- name: written
select
    stay,
    record_id
from nextstay_releases.stays
where release_id = %(release_id)s and text_hash is not null;

-- name: texts
select
    record_id,
    uuid_send(text_hash) as text_hash,
    nextstay_raw.full_text(title, text, liked, disliked) as text,
    case
        when liked is not null then coalesce(length(nextstay_raw.full_text(title, text, null, null)) + 1, 0)
    end as liked_from,
    case
        when disliked is not null then coalesce(length(nextstay_raw.full_text(title, text, liked, null)) + 1, 0)
    end as disliked_from,
    is_stub
from nextstay_raw.reviews
where record_id = any(%(record_ids)s::bigint[]);
