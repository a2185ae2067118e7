-- name: hotel_numbers
select
    hotel_id,
    hotel
from nextstay_releases.hotel_ids
where release_id = %(release_id)s and hotel_id = any(%(hotel_ids)s::text[])
order by hotel_id;

-- name: causes
select
    factor,
    is_of_destination,
    start,
    stop,
    claim,
    targets,
    weights
from nextstay_releases.ranker_causes
where release_id = %(release_id)s
order by cause;

-- name: guests
select
    guest,
    vector,
    destination_vector,
    seeds,
    seed_weights
from nextstay_releases.ranker_guests
where release_id = %(release_id)s and guest >= 0 and mod(guest, %(shards)s) = %(shard)s
order by guest;

-- name: hotels
select
    destination,
    vector,
    boost
from nextstay_releases.ranker_hotels
where release_id = %(release_id)s
order by hotel;

-- name: destinations
select vector
from nextstay_releases.ranker_destinations
where release_id = %(release_id)s
order by destination;
