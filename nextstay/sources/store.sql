-- name: start_load
insert into nextstay_raw.sources (source) values (%(source)s) on conflict do nothing;

insert into nextstay_raw.loads (source, origin) values (%(source)s, %(origin)s) returning load_id;

-- name: finish_load
update nextstay_raw.loads
set records_read = %(read)s, records_added = %(added)s, records_rejected = %(rejected)s
where load_id = %(load_id)s;

-- name: tombstones
select replace(hash::text, '-', '') as hash from nextstay_raw.tombstones;

-- name: known_hashes
select replace(offered.record_hash::text, '-', '') as record_hash
from unnest(string_to_array(%(hash_list)s, ',')::uuid[]) as offered (record_hash)
-- Unlike a join, this stays one index lookup a hash, however stale a growing table's statistics are.
where (
    select true from {table} as known
    where known.record_hash = offered.record_hash
);

-- name: copy
copy {table} ({columns}) from stdin (format csv, header, encoding 'utf8');

-- name: renew_hotel
-- A price that goes back to an earlier one gives a record that is known already, yet is now the newest.
update nextstay_raw.hotels as renewed
set record_id = default
where
    renewed.record_hash = %(hash)s
    and exists (
        select from nextstay_raw.hotels as later
        where
            later.source = renewed.source
            and later.hotel_key = renewed.hotel_key
            and later.record_id > renewed.record_id
    );

-- name: named_hotels
select
    hotel_key,
    hotel_name,
    destination,
    country,
    address
from nextstay_raw.hotels
where source = %(source)s
order by record_id;
