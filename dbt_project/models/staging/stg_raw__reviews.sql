with reviews as (
    {{ loaded_for_this_run('reviews') }}
)

select
    record_id,
    record_hash,
    load_id,
    source,
    (source || ':' || review_key) collate "C" as given_review_id,
    (source || ':' || hotel_key) collate "C" as given_hotel_id,
    (source || ':' || guest_key) collate "C" as guest_id,
    (source || ':' || booking_key) collate "C" as booking_id,
    reviewed_on,
    rating as original_rating,
    scale_low,
    scale_high,
    criteria,
    trip_type,
    is_stub,
    text_hash,
    wording_hash,
    body_hash,
    coalesce(octet_length(title), 0) + coalesce(octet_length(text), 0)
    + coalesce(octet_length(liked), 0) + coalesce(octet_length(disliked), 0) as text_bytes
from reviews
