-- name: hotels
select
    hotel_key as hotel_id,
    hotel_name as hotel,
    destination,
    price
from recs.hotels;
