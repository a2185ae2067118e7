with guests as (
    {{ loaded_for_this_run('guests') }}
)

select
    record_id,
    (source || ':' || guest_key) collate "C" as guest_id,
    country,
    age,
    gender
from guests
