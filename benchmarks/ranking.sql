-- name: calls
select
    guest_id,
    hotel_id,
    destination
from recs.stays
inner join recs.hotels using (hotel_id)
where guest_id is not null and destination is not null
order by md5(review_id)
limit 500;

-- name: look_up
select * from recs.recommendations where guest_id = %(guest_id)s;

-- name: recommend_in_destination
select * from recs.recommend(%(guest_id)s, %(destination)s);

-- name: recommend_anywhere
select * from recs.recommend(%(guest_id)s);

-- name: predict
select * from recs.predict(%(guest_id)s, %(hotel_id)s);

-- name: explain
select * from recs.explain(%(guest_id)s, %(hotel_id)s);
