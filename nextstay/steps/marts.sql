-- name: mark_last_load
update nextstay_state.runs set last_load_id = (select max(loads.load_id) from nextstay_raw.loads)
where release_id = %(release_id)s;

-- name: counts
select
    (select count(*) from nextstay_marts.reviews) as reviews,
    (select count(*) from nextstay_marts.hotels) as hotels,
    (select count(*) from nextstay_marts.guests) as guests;

-- name: failing_rows
select * from ({test}) as failing order by 1 limit {n};
