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

-- Within one export, several hotels on several days are a tour, and several guests a party, not a change of plan.
exported as (
    select
        given_booking_id,
        min(hotel_id) != max(hotel_id) and min(stayed_on) != max(stayed_on) as is_tour,
        min(guest_id) != max(guest_id) as is_party
    from identified
    where given_booking_id is not null
    group by given_booking_id, load_id
    having count(*) > 1
),

tours as (
    select distinct given_booking_id from exported
    where is_tour
),

companions as (
    select distinct
        given_booking_id,
        guest_id
    from identified
    where guest_id is not null and given_booking_id in (
        select exported.given_booking_id from exported
        where exported.is_party
    )
),

-- A row that names no guest speaks for the whole party.
versions as (
    select
        identified.*,
        concat_ws(
            ' ',
            identified.booking_id,
            case when tours.given_booking_id is not null then identified.hotel_id end,
            companions.guest_id
        ) as stay_id
    from identified
    left join tours on identified.given_booking_id = tours.given_booking_id
    left join companions
        on
            identified.given_booking_id = companions.given_booking_id
            and coalesce(identified.guest_id = companions.guest_id, true)
)

-- An export of reviews may repeat a booking without its guest.
select
    stay_id as booking_id,
    min(given_booking_id) as given_booking_id,
    min(source) as source,
    {{ first_known('hotel_id', 'record_id desc') }} as hotel_id,
    {{ first_known('guest_id', 'record_id desc') }} as guest_id,
    {{ first_known('stayed_on', 'record_id desc') }} as stayed_on,
    {{ first_known('trip_type', 'record_id desc') }} as trip_type,
    {{ first_known('is_cancelled', 'record_id desc') }} as is_cancelled
from versions
group by stay_id
