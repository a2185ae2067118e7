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

-- name: start_offers
drop table if exists pg_temp.offers;
create temporary table offers (turn bigint generated always as identity, record_hash uuid) on commit drop;

-- name: offer
insert into offers (record_hash) select unnest(string_to_array(%(hash_list)s, ',')::uuid[]);

-- name: renew
-- A price or a status that goes back to an earlier one gives a record that is known already, yet is now the newest.
analyze offers;

with offered as (
    select
        record_hash,
        max(turn) as turn
    from offers
    group by record_hash
),

versions as (
    select
        record_id,
        offered.turn,
        {subject_of_record} as subject
    from {table}
    left join offered using (record_hash)
    where source = %(source)s
),

outdated as (
    select subject from versions
    group by subject
    having
        array_agg(record_id order by turn nulls first, record_id) != array_agg(record_id order by record_id)
),

renewals as (
    select
        record_id,
        nextval(pg_get_serial_sequence({table_name}, 'record_id')) as newest_id
    from versions
    where turn is not null and subject in (select outdated.subject from outdated)
    order by turn
)

update {table} as renewed
set record_id = renewals.newest_id
from renewals
where renewed.record_id = renewals.record_id;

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

-- name: booked_hotels
select
    booking_key,
    hotel_key
from nextstay_raw.bookings
where source = %(source)s and booking_key is not null
order by record_id;
