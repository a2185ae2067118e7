-- name: has_real_data
select exists(select from nextstay_raw.sources where source != %(made_up)s);

-- name: example
select
    (select guest_id from recs.guests where review_count <= 6 order by review_count desc, guest_id asc limit 1
    ) as guest,
    (select min(destination) from recs.hotels) as destination;
