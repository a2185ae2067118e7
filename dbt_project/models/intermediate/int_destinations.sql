with places as (
    select distinct on (hotels.given_hotel_id)
        hotels.given_hotel_id,
        hotel_ids.hotel_id,
        hotels.source,
        hotels.destination,
        hotels.country,
        lower(hotels.destination) as place
    from {{ ref('stg_raw__hotels') }} as hotels
    inner join {{ ref('hotel_ids') }} as hotel_ids on hotels.given_hotel_id = hotel_ids.given_hotel_id
    where hotels.destination is not null
    order by hotels.given_hotel_id asc, hotels.record_id desc
),

-- Only within one source do two spellings of a country prove two places, as with Cambridge.
namesakes as (
    select
        source,
        place
    from places
    group by source, place
    having count(distinct lower(country)) > 1
),

labelled as (
    select
        places.given_hotel_id,
        places.hotel_id,
        places.source,
        concat_ws(', ', places.destination, case when namesakes.place is not null then places.country end)
            as label
    from places
    left join namesakes using (source, place)
),

-- One source's "Porto" is another's "Porto, Norte" when they share a hotel there.
fuller_labels as (
    select
        short.source,
        lower(short.label) as place,
        mode() within group (order by long.label) as label
    from labelled as short
    inner join labelled as long on short.hotel_id = long.hotel_id
    where starts_with(lower(long.label), lower(short.label) || ',')
    group by short.source, lower(short.label)
),

resolved as (
    select
        labelled.given_hotel_id,
        coalesce(fuller_labels.label, labelled.label) as label
    from labelled
    left join fuller_labels
        on labelled.source = fuller_labels.source and lower(labelled.label) = fuller_labels.place
)

select
    given_hotel_id,
    -- Of several letter cases, the one that reads as a name.
    first_value(label) over (
        partition by lower(label) order by label in (lower(label), upper(label)), label
    ) as destination
from resolved
