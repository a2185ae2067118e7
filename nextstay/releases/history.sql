-- name: hotels
select
    hotel_name as name,
    destination_number as destination,
    hotel_class,
    price,
    latitude,
    longitude,
    is_listed,
    hotel_id,
    destination as destination_name
from nextstay_releases.hotels
where release_id = %(release_id)s
order by hotel;

-- name: guests
select
    guest,
    country,
    age,
    gender
from nextstay_releases.guests
where release_id = %(release_id)s
order by guest;

-- name: stays
select
    stay,
    coalesce(guest, -1) as guest,
    hotel,
    coalesce(reviewed_on, case when review_id is null then booked_on end) as day,
    booked_on,
    review_id is not null as is_reviewed,
    is_booked,
    rating,
    source,
    trip_type,
    criteria
from nextstay_releases.stays
where release_id = %(release_id)s
order by stay;
