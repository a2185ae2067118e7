select
    alias_id collate "C" as alias_id,
    hotel_id collate "C" as hotel_id
from {{ source('raw', 'hotel_aliases') }}
