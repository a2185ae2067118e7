-- name: may_overlap
select
    (select count(*) > 1 from nextstay_raw.sources)
    or (select bool_or(is_keyed_by_name) and not bool_and(is_keyed_by_name) from nextstay_raw.hotels);

-- name: hotels
-- Oldest first, with the newest value that the source gave for each field.
with mentions as (
    select
        source,
        hotel_key,
        load_id
    from nextstay_raw.hotels
    union
    select
        source,
        hotel_key,
        load_id
    from nextstay_raw.reviews
    union
    select
        source,
        hotel_key,
        load_id
    from nextstay_raw.bookings
),

ages as (
    select
        source,
        hotel_key,
        min(load_id) as first_load_id
    from mentions
    group by source, hotel_key
),

described as (
    select
        source,
        hotel_key,
        bool_or(is_keyed_by_name) as is_keyed_by_name,
        (array_agg(hotel_name order by record_id desc) filter (where hotel_name is not null))[1] as hotel_name,
        (array_agg(destination order by record_id desc) filter (where destination is not null))[1] as destination,
        (array_agg(country order by record_id desc) filter (where country is not null))[1] as country,
        (array_agg(address order by record_id desc) filter (where address is not null))[1] as address,
        (array_agg(latitude order by record_id desc) filter (where latitude is not null))[1] as latitude,
        (array_agg(longitude order by record_id desc) filter (where longitude is not null))[1] as longitude
    from nextstay_raw.hotels
    group by source, hotel_key
)

select
    described.hotel_name as name,
    described.destination,
    described.country,
    described.address,
    described.latitude,
    described.longitude,
    -- A source may name a hotel first and give its id later, so its names are matched with its ids.
    ages.source || case when described.is_keyed_by_name then ' by name' else '' end as source,
    ages.source || ':' || ages.hotel_key as hotel_id,
    concat_ws(', ', described.hotel_name, described.address, described.destination) as description
from ages
left join described on ages.source = described.source and ages.hotel_key = described.hotel_key
order by ages.first_load_id, ages.hotel_key collate "C";

-- name: reviews
select
    source || ':' || hotel_key as hotel_id,
    array_agg(concat_ws(' ', title, text, liked, disliked)) as texts
from nextstay_raw.reviews
where source || ':' || hotel_key = any(%(hotel_ids)s)
group by source, hotel_key;

-- name: earlier
select
    hotel_id,
    other_hotel_id
from nextstay_state.hotel_pairs
where doubt is null;

-- name: clear
delete from nextstay_raw.hotel_aliases;
delete from nextstay_state.hotel_pairs;

-- name: store
insert into nextstay_raw.hotel_aliases
select * from json_populate_recordset(null::nextstay_raw.hotel_aliases, %(aliases)s);
insert into nextstay_state.hotel_pairs
select * from json_populate_recordset(null::nextstay_state.hotel_pairs, %(pairs)s);
