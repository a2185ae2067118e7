with records as (
    select
        reviews.*,
        hotel_ids.hotel_id
    from {{ ref('stg_raw__reviews') }} as reviews
    inner join {{ ref('hotel_ids') }} as hotel_ids on reviews.given_hotel_id = hotel_ids.given_hotel_id
),

-- A booking has one review, but that of a party has one for each guest, and that of a tour for each hotel.
booked as (
    select
        record_id,
        concat(
            booking_id,
            nullif(guest_id, first_value(guest_id) over (by_booking order by guest_id is null, record_id)),
            nullif(hotel_id, first_value(hotel_id) over (by_booking order by record_id))
        ) as stay_id
    from records
    where booking_id is not null and given_review_id is null
    window by_booking as (partition by booking_id)
),

identified as materialized (
    select
        record_id,
        hotel_id,
        guest_id,
        reviewed_on,
        original_rating,
        is_stub,
        wording_hash,
        given_review_id is not null or booking_id is not null as has_own_id,
        coalesce(
            given_review_id,
            source || ':' || left(
                coalesce(
                    md5(stay_id),
                    md5(guest_id || ' ' || given_hotel_id || ' ' || (reviewed_on - date '2000-01-01')),
                    -- With no id, and no guest or day, nothing marks a later record as an edit.
                    md5(record_hash::text)
                ),
                20
            )
        ) as review_id
    from records
    left join booked using (record_id)
),

-- One edition of a site has review ids and another has none. The id that came first stays.
overlap as (
    select
        min(with_id.review_id) as given_id,
        without_id.review_id as made_id,
        min(with_id.record_id) < min(without_id.record_id) as is_given_id_older
    from identified as with_id
    inner join identified as without_id using (guest_id, hotel_id, reviewed_on)
    where with_id.has_own_id and not without_id.has_own_id
    group by without_id.review_id
),

renamed as (
    select
        case when is_given_id_older then made_id else given_id end as review_id,
        min(case when is_given_id_older then given_id else made_id end) as first_review_id
    from overlap
    group by review_id
),

versions as (
    select
        identified.record_id,
        identified.is_stub,
        identified.reviewed_on,
        identified.wording_hash,
        identified.original_rating,
        coalesce(renamed.first_review_id, identified.review_id) as review_id
    from identified
    left join renamed on identified.review_id = renamed.review_id
),

dated_versions as (
    select
        *,
        min(record_id) over (partition by review_id) as first_record_id,
        min(record_id) over (partition by review_id, wording_hash, original_rating) as first_seen
    from versions
),

winners as (
    select distinct on (review_id)
        review_id,
        record_id,
        first_record_id
    from dated_versions
    order by review_id asc, is_stub asc, reviewed_on desc nulls last, first_seen desc, record_id desc
)

select
    winners.review_id,
    winners.record_id,
    winners.first_record_id,
    records.load_id,
    records.source,
    records.hotel_id,
    records.guest_id,
    records.booking_id,
    records.reviewed_on,
    {{ on_five_point_scale('records.original_rating') }} as rating,
    records.original_rating,
    records.trip_type,
    records.is_stub,
    records.text_hash,
    records.wording_hash,
    records.body_hash,
    -- Strangers do write "Great hotel" alike. Only a longer text shows that two reviews are one.
    records.text_bytes >= {{ var('telling_text_bytes') }} as has_telling_text,
    coalesce(records.given_review_id, records.booking_id, records.guest_id) is null as is_unidentified
from winners
inner join records on winners.record_id = records.record_id
