with described as (
    select
        guest_id,
        {{ first_known('country', 'record_id desc') }} as country,
        {{ first_known('age', 'record_id desc') }} as age,
        {{ first_known('gender', 'record_id desc') }} as gender
    from {{ ref('stg_raw__guests') }}
    group by guest_id
),

stayed as (
    select
        guest_id,
        count(review_id) as review_count
    from {{ ref('stays') }}
    where guest_id is not null
    group by guest_id
)

select
    guest_id,
    substr(guest_id, strpos(guest_id, ':') + 1) as guest_key,
    coalesce(stayed.review_count, 0) as review_count,
    described.country,
    described.age,
    described.gender
from stayed
full join described using (guest_id)
