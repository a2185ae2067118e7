-- name: random_cases
select
    stays.guest_id,
    hotel_id,
    hotels.destination,
    left(hotels.hotel_name, 6) as q
from recs.stays
inner join recs.hotels using (hotel_id)
where stays.guest_id is not null and hotels.destination is not null
order by md5(stays.guest_id || hotel_id)
limit 200;

-- name: largest_case
select
    (select guest_id from recs.guests order by review_count desc limit 1) as guest_id,
    hotel_id,
    (select mode() within group (order by others.destination) from recs.hotels as others) as destination,
    left(hotel_name, 6) as q
from recs.hotels
order by review_count desc
limit 1;

-- name: recommendations
select * from recs.recommendations where guest_id = %(guest_id)s;

-- name: recommend_in_destination
select * from recs.recommend(%(guest_id)s, destination => %(destination)s);

-- name: recommend
select * from recs.recommend(%(guest_id)s);

-- name: recommend_for_visitor
select * from recs.recommend(
    null, %(destination)s, liked => array[%(hotel_id)s], priorities => '{"value": 1}', diversity => 0.5
);

-- name: recommend_by_als
select * from recs.recommend(%(guest_id)s, %(destination)s, model => 'als_pwra');

-- name: predict
select * from recs.predict(%(guest_id)s, %(hotel_id)s);

-- name: explain
select * from recs.explain(%(guest_id)s, %(hotel_id)s);

-- name: model_recommendations
select * from recs.model_recommendations where guest_id = %(guest_id)s;

-- name: similar_hotels
select * from recs.similar_hotels where hotel_id = %(hotel_id)s;

-- name: hotel_aspects
select * from recs.hotel_aspects where hotel_id = %(hotel_id)s;

-- name: reviews
select * from recs.reviews where guest_id = %(guest_id)s;
