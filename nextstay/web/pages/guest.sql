-- name: guest
select
    guests.*,
    clusters.description as cluster_description,
    (
        select count(*) from recs.stays
        where stays.guest_id = %(guest_id)s
    ) as stay_count
from recs.guests
left join recs.clusters using (cluster)
where guests.guest_id = %(guest_id)s;

-- name: stays
select
    newest.*,
    hotels.hotel_name,
    hotels.destination,
    (
        select min(left(reviews.text, 300)) from recs.reviews
        where reviews.review_id = newest.review_id
    ) as excerpt
from (
    select * from recs.stays
    where guest_id = %(guest_id)s
    order by stayed_on desc nulls last, hotel_id asc
    limit %(most)s
) as newest
inner join recs.hotels using (hotel_id)
order by newest.stayed_on desc nulls last, newest.hotel_id asc;

-- name: model_lists
select
    model_recommendations.*,
    hotels.hotel_name
from recs.model_recommendations
inner join recs.hotels using (hotel_id)
where guest_id = %(guest_id)s
order by model <> 'composite', model, rank;
