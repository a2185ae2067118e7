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
),

-- One export that gives a booking several hotels on several days describes a tour, and not a change of plan.
tours as (
    select given_booking_id from identified
    where given_booking_id is not null
    group by given_booking_id, load_id
    having min(hotel_id) != max(hotel_id) and min(stayed_on) != max(stayed_on)
),

versions as (
    select
        *,
        case
            when given_booking_id in (select tours.given_booking_id from tours) then booking_id || ' ' || hotel_id
            else booking_id
        end as stay_id
    from identified
)

-- An export of reviews may repeat a booking without its guest.
select
    stay_id as booking_id,
    min(source) as source,
    {% for column in ['hotel_id', 'guest_id', 'stayed_on', 'trip_type', 'is_cancelled'] -%}
        {{ first_known(column, 'record_id desc') }} as {{ column }}{{ "," if not loop.last }}
    {% endfor %}
from versions
group by stay_id
