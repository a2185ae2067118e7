select
    guest_id,
    guest_key,
    age
from nextstay_marts.guests
