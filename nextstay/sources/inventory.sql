-- name: holdings
with records as (
    select
        source,
        'review' as kind,
        hotel_key,
        guest_key
    from nextstay_raw.reviews
    union all
    select
        source,
        'booking',
        hotel_key,
        guest_key
    from nextstay_raw.bookings
    union all
    select
        source,
        'hotel',
        hotel_key,
        null
    from nextstay_raw.hotels
    union all
    select
        source,
        'guest',
        null,
        guest_key
    from nextstay_raw.guests
),

counts as (
    select
        source,
        count(*) filter (where kind = 'review') as reviews,
        count(*) filter (where kind = 'booking') as bookings,
        count(distinct hotel_key) as hotels,
        count(distinct guest_key) as guests
    from records
    group by source
)

select
    sources.source,
    coalesce(counts.reviews, 0) as reviews,
    coalesce(counts.bookings, 0) as bookings,
    coalesce(counts.hotels, 0) as hotels,
    coalesce(counts.guests, 0) as guests,
    sources.records_rejected as set_aside,
    to_char(sources.last_collected_at at time zone 'UTC', 'YYYY-MM-DD HH24:MI "UTC"') as last_collected,
    concat_ws(': ', sources.status, sources.message) as status
from recs.sources
left join counts using (source)
order by sources.source;

-- name: remove
delete from nextstay_raw.reviews
where source = %(source)s;
delete from nextstay_raw.bookings
where source = %(source)s;
delete from nextstay_raw.hotels
where source = %(source)s;
delete from nextstay_raw.guests
where source = %(source)s;
delete from nextstay_raw.rejects
where source = %(source)s;

delete from nextstay_raw.hotel_aliases
where %(source)s in (split_part(alias_id, ':', 1), split_part(hotel_id, ':', 1));

delete from nextstay_raw.sources
where source = %(source)s;
