-- name: texts
select
    coalesce(nextstay_raw.full_text(reviews.title, reviews.text, reviews.liked, reviews.disliked), '') as text,
    coalesce(reviews.is_stub, false) as is_stub
from nextstay_releases.stays
left join nextstay_raw.reviews on stays.record_id = reviews.record_id
where stays.release_id = %(release_id)s
order by stays.stay;
