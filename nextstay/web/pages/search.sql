-- name: totals
select
    count(*) as hotels,
    count(distinct destination) as destinations,
    coalesce(sum(review_count), 0) as reviews,
    (select count(*) from recs.guests) as guests
from recs.hotels;

-- name: guests
select
    guest_id,
    guest_key,
    review_count
from recs.guests
where %(q)s in (guest_id, guest_key) or guest_key ilike all(%(words)s::text[])
order by %(q)s in (guest_id, guest_key) desc, review_count desc, guest_id asc
limit %(most)s;
