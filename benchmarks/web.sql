-- name: releases
select release_id from recs.releases
where status = 'published'
order by is_current desc, release_id desc;

-- name: wishes
-- Guests, each with a destination that they have been to, so that busy places are asked for more often.
select
    stays.guest_id,
    hotels.destination
from recs.stays
inner join recs.hotels using (hotel_id)
where stays.guest_id is not null and hotels.destination is not null
order by md5(stays.guest_id || hotel_id)
limit 2000;
