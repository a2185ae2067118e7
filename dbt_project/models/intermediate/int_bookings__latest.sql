with identified as (
    select
        bookings.*,
        hotel_ids.hotel_id,
        coalesce(
            bookings.given_booking_id,
            md5(bookings.guest_id || ' ' || bookings.given_hotel_id || ' ' || bookings.stayed_on),
            bookings.record_hash::text
        ) as booking_id
    from {{ ref('stg_raw__bookings') }} as bookings
    inner join {{ ref('hotel_ids') }} as hotel_ids on bookings.given_hotel_id = hotel_ids.given_hotel_id
)

select distinct on (booking_id)
    booking_id,
    source,
    hotel_id,
    guest_id,
    stayed_on,
    trip_type,
    is_cancelled
from identified
order by booking_id asc, record_id desc
