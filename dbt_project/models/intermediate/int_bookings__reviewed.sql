with reviews as (
    select * from {{ ref('int_reviews__latest') }}
),

bookings as (
    select * from {{ ref('int_bookings__latest') }}
    where not is_cancelled
),

-- Of a party's or a tour's stays, a review is of its own guest's, at its own hotel.
named as (
    select distinct on (reviews.review_id)
        bookings.booking_id,
        reviews.review_id,
        reviews.first_record_id
    from bookings
    inner join reviews on bookings.given_booking_id = reviews.booking_id
    order by
        reviews.review_id, bookings.hotel_id != reviews.hotel_id, bookings.guest_id != reviews.guest_id,
        bookings.booking_id
),

by_id as (
    select distinct on (booking_id)
        booking_id,
        review_id
    from named
    order by booking_id, first_record_id
),

-- A review that names no known booking is of the guest's last stay there before it was written.
last_stays as (
    select distinct on (reviews.review_id)
        bookings.booking_id,
        reviews.review_id,
        reviews.reviewed_on
    from reviews
    inner join bookings on reviews.guest_id = bookings.guest_id and reviews.hotel_id = bookings.hotel_id
    where
        coalesce(bookings.stayed_on <= reviews.reviewed_on, true)
        and not exists (select from by_id where by_id.review_id = reviews.review_id)
        and not exists (select from by_id where by_id.booking_id = bookings.booking_id)
    order by reviews.review_id asc, bookings.stayed_on desc nulls last, bookings.booking_id asc
),

by_guest as (
    select distinct on (booking_id)
        booking_id,
        review_id
    from last_stays
    order by booking_id, reviewed_on, review_id
)

select * from by_id
union all
select * from by_guest
