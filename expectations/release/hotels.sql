with recommended as (
    select distinct unnest(hotels) as hotel from nextstay_releases.ranker_lists
    where release_id = %(release_id)s
)

select
    hotels.hotel_id,
    hotels.mean_rating,
    hotels.is_listed,
    recommended.hotel is not null and hotels.is_listed is not true as is_wrongly_recommended
from (select * from nextstay_releases.hotels where release_id = %(release_id)s) as hotels
full join recommended using (hotel)
