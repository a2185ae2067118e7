-- name: list
select
    release_id as release,
    case when is_current then 'current' else status end as status,
    to_char(started_at at time zone 'UTC', 'YYYY-MM-DD HH24:MI') as built,
    as_of,
    concat_ws(': ', run_name, reason) as remark
from recs.releases
order by release_id;

-- name: withdraw
-- Under each of its ids, since another release may not yet, or no longer, take them for one hotel.
insert into nextstay_state.withdrawals (hotel_id)
select given_hotel_id from recs.hotel_ids
where hotel_id = %(hotel_id)s
on conflict do nothing;

-- name: restore
delete from nextstay_state.withdrawals
where hotel_id in (
    select hotel_ids.given_hotel_id from recs.hotel_ids
    where hotel_ids.hotel_id = %(hotel_id)s
);
