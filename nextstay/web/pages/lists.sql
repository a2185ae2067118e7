-- name: hotels
select * from recs.hotels
where hotel_id = any(%(hotel_ids)s::text[]);
