with reviews as (
    select * from {{ ref('reviews') }}
),

bookings as (
    select * from {{ ref('int_bookings__latest') }}
),

reviewed as (
    select
        reviews.source,
        reviews.guest_id,
        reviews.hotel_id,
        reviews.review_id,
        reviews.trip_type,
        case when not bookings.is_cancelled then bookings.stayed_on end as booked_on,
        reviews.booking_id is not null and bookings.is_cancelled is not true as is_booked
    from reviews
    left join bookings on reviews.booking_id = bookings.booking_id
),

unreviewed as (
    select
        source,
        guest_id,
        hotel_id,
        null::text as review_id,
        trip_type,
        stayed_on as booked_on,
        true as is_booked
    from bookings
    where not is_cancelled and not exists (select from reviews where reviews.booking_id = bookings.booking_id)
),

-- The review counts once, but its writer on the other site has stayed there too.
syndicated as (
    select
        latest.source,
        latest.guest_id,
        latest.hotel_id,
        null::text as review_id,
        latest.trip_type,
        latest.reviewed_on as booked_on,
        false as is_booked
    from {{ ref('int_reviews__latest') }} as latest
    inner join {{ ref('int_reviews__copies') }} as copies on latest.review_id = copies.review_id
    where latest.guest_id is not null and not exists (
        select from unreviewed
        where unreviewed.guest_id = latest.guest_id and unreviewed.hotel_id = latest.hotel_id
    )
)

select * from reviewed
union all
select * from unreviewed
union all
select * from syndicated
