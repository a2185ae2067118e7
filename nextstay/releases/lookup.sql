-- name: current
select release_id from nextstay_state.pointer;

-- name: guest
select guest_id as id from recs.guests
where guest_id = any(array(select source || ':' || %(name)s from nextstay_raw.sources) || %(name)s::text)
order by guest_id;

-- name: hotel
select hotel_id as id from recs.hotel_ids
where %(name)s in (given_hotel_id, substr(given_hotel_id, strpos(given_hotel_id, ':') + 1))
union
select hotel_id from recs.hotels
where lower(hotel_name) = lower(%(name)s)
order by id;
