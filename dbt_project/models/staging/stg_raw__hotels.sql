with hotels as (
    {{ loaded_for_this_run('hotels') }}
)

select
    record_id,
    source,
    (source || ':' || hotel_key) collate "C" as given_hotel_id,
    hotel_name,
    is_keyed_by_name,
    destination,
    country,
    address,
    latitude,
    longitude,
    hotel_class,
    price
from hotels
