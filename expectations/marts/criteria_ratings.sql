-- Each distinct rating once, with a review that gave it: there are several rows for every review.
select
    min(review_id) as review_id,
    criterion,
    rating
from nextstay_marts.criteria_ratings
group by criterion, rating
