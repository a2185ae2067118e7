with given as (
    select given_hotel_id from {{ ref('stg_raw__hotels') }}
    union
    select distinct given_hotel_id from {{ ref('stg_raw__reviews') }}
    union
    select distinct given_hotel_id from {{ ref('stg_raw__bookings') }}
)

select
    given.given_hotel_id,
    coalesce(aliases.hotel_id, given.given_hotel_id) as hotel_id,
    split_part(given.given_hotel_id, ':', 1) as source,
    substr(given.given_hotel_id, strpos(given.given_hotel_id, ':') + 1) as hotel_key,
    given.given_hotel_id in (
        select hotels.given_hotel_id from {{ ref('stg_raw__hotels') }} as hotels where hotels.is_keyed_by_name
    ) as is_keyed_by_name
from given
left join {{ ref('stg_raw__hotel_aliases') }} as aliases on given.given_hotel_id = aliases.alias_id
