-- name: reviews
select
    hotels.hotel_key as hotel_id,
    guests.guest_key as guest_id,
    stays.reviewed_on as date,
    stays.rating,
    nextstay_raw.full_text(reviews.title, reviews.text, reviews.liked, reviews.disliked) as text
from nextstay_releases.stays
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.guests using (release_id, guest)
inner join nextstay_raw.reviews on stays.record_id = reviews.record_id
where stays.release_id = %(release_id)s
order by stays.stay;

-- name: steps
select
    case when step like 'train %' and step != 'train ranker' then 'other models' else step end as stage,
    sum(seconds) as seconds
from recs.steps
where release_id = (select max(releases.release_id) from recs.releases)
group by stage
order by min(started_at);
