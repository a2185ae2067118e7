-- name: hotel_names
select distinct on (source, hotel_key)
    source,
    hotel_key,
    hotel_name
from nextstay_raw.hotels
where hotel_name is not null
order by source asc, hotel_key asc, record_id desc;

-- name: review_ids
-- An edit keeps its hotel and its guest, and a review of a renamed hotel keeps its words.
select
    review_key as key,
    (min(hotel_key) != max(hotel_key) or min(guest_key) != max(guest_key))
    and (count(wording_hash) < count(*) or min(wording_hash::text) != max(wording_hash::text)) as is_another,
    min(reviewed_on) != max(reviewed_on) and count(guest_key) < count(*)
    and (min(wording_hash::text) != max(wording_hash::text) or count(wording_hash) = 0) as is_much_changed
from nextstay_raw.reviews
where source = %(source)s and review_key is not null
group by review_key
having bool_or(load_id = %(load_id)s) and count(*) > 1;

-- name: booking_ids
-- A booking may move to another hotel, or to another guest, but not to both.
select
    booking_key as key,
    not (
        array_agg(hotel_key) filter (where load_id = %(load_id)s)
        && array_agg(hotel_key) filter (where load_id != %(load_id)s)
    )
    and coalesce(min(guest_key) != max(guest_key), min(stayed_on) != max(stayed_on)) as is_another,
    min(hotel_key) != max(hotel_key) and count(guest_key) = 0
    or min(stayed_on) != max(stayed_on) and coalesce(min(guest_key) != max(guest_key), true) as is_much_changed
from nextstay_raw.bookings
where source = %(source)s and booking_key is not null
group by booking_key
having bool_or(load_id = %(load_id)s) and bool_or(load_id != %(load_id)s);

-- name: scales_of_these_hotels
select
    scale_low,
    scale_high,
    count(*) as ratings
from nextstay_raw.reviews
where
    source = %(source)s and rating is not null and hotel_key in (
        select added.hotel_key from nextstay_raw.reviews as added
        where added.load_id = %(load_id)s
    )
group by scale_low, scale_high
order by scale_high asc, ratings desc;
