{% set own_then_newest = 'is_alias, record_id desc' %}

with descriptions as (
    select
        hotel_ids.hotel_id,
        hotel_ids.hotel_key,
        hotels.record_id,
        hotels.hotel_name,
        destinations.destination,
        hotels.country,
        hotels.address,
        hotels.latitude,
        hotels.longitude,
        hotels.hotel_class,
        hotels.price,
        hotel_ids.given_hotel_id != hotel_ids.hotel_id as is_alias
    from {{ ref('hotel_ids') }} as hotel_ids
    left join {{ ref('stg_raw__hotels') }} as hotels on hotel_ids.given_hotel_id = hotels.given_hotel_id
    left join {{ ref('int_destinations') }} as destinations
        on hotel_ids.given_hotel_id = destinations.given_hotel_id
)

select
    hotel_id,
    coalesce(
        {{ first_known('hotel_name', own_then_newest) }},
        'Hotel ' || {{ first_known('hotel_key', own_then_newest) }}
    ) as hotel_name,
    {{ first_known('destination', own_then_newest) }} as destination,
    {{ first_known('country', own_then_newest) }} as country,
    {{ first_known('address', own_then_newest) }} as address,
    {{ first_known('latitude', own_then_newest) }} as latitude,
    {{ first_known('longitude', own_then_newest) }} as longitude,
    {{ first_known('hotel_class', own_then_newest) }} as hotel_class,
    {{ first_known('price', own_then_newest) }} as price
from descriptions
group by hotel_id
