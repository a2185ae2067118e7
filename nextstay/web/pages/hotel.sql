-- name: aspects
with nearby as (
    select
        aspect,
        avg(hotel_aspects.rating) as usual_rating,
        avg(hotel_aspects.polarity) as usual_polarity
    from recs.hotel_aspects
    inner join recs.hotels using (hotel_id)
    where hotels.destination = %(destination)s
    group by aspect
)

select * from recs.hotel_aspects
left join nearby using (aspect)
where hotel_id = %(hotel_id)s
order by mentions desc, aspect asc;

-- name: months
select * from recs.hotel_months
where hotel_id = %(hotel_id)s
order by month desc
limit %(most)s;

-- name: reviews
select
    newest.*,
    (
        select min(left(reviews.text, 500)) from recs.reviews
        where reviews.review_id = newest.review_id
    ) as excerpt
from (
    select
        review_id,
        source,
        reviewed_on,
        rating
    from recs.reviews
    where hotel_id = %(hotel_id)s
    order by reviewed_on desc nulls last, review_id asc
    limit 5
) as newest;
