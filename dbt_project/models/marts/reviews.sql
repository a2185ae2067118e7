select
    reviews.review_id,
    reviews.record_id,
    reviews.source,
    reviews.hotel_id,
    coalesce(reviews.guest_id, bookings.guest_id) as guest_id,
    -- A site that prints a reservation number has checked the stay, even if we lack the booking.
    coalesce(bookings.booking_id, reviews.booking_id) as booking_id,
    reviews.reviewed_on,
    reviews.rating,
    reviews.original_rating,
    coalesce(reviews.trip_type, bookings.trip_type) as trip_type,
    reviews.is_stub,
    reviews.text_hash
from {{ ref('int_reviews__latest') }} as reviews
left join {{ ref('int_bookings__reviewed') }} as pairs on reviews.review_id = pairs.review_id
left join {{ ref('int_bookings__latest') }} as bookings on pairs.booking_id = bookings.booking_id
where not exists (
    select from {{ ref('int_reviews__copies') }} as copies
    where copies.review_id = reviews.review_id
)
