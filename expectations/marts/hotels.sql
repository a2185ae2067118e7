select
    hotel_id,
    hotel_name,
    latitude,
    longitude,
    hotel_class,
    price
from nextstay_marts.hotels
