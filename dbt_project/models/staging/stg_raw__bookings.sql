with bookings as (
    {{ loaded_for_this_run('bookings') }}
)

select
    record_id,
    record_hash,
    load_id,
    source,
    (source || ':' || booking_key) collate "C" as given_booking_id,
    (source || ':' || hotel_key) collate "C" as given_hotel_id,
    (source || ':' || guest_key) collate "C" as guest_id,
    stayed_on,
    trip_type,
    coalesce(status = 'cancelled', false) as is_cancelled
from bookings
