with visits as (
    select
        stays.guest,
        array_agg(distinct stays.hotel) as hotels
    from nextstay_releases.stays
    inner join nextstay_releases.hotels using (release_id, hotel)
    where release_id = %(release_id)s and hotels.is_listed
    group by stays.guest
),

catalogue as (
    select count(*) as size from nextstay_releases.hotels
    where release_id = %(release_id)s and is_listed
)

select
    guests.guest_id,
    least(10, catalogue.size - coalesce(cardinality(visits.hotels), 0))
    - coalesce(cardinality(lists.hotels), 0) as hotels_lacking,
    coalesce(lists.hotels && visits.hotels, false) as has_visited_hotel,
    (select count(distinct hotel) < count(*) from unnest(lists.hotels) as hotel) as has_repeat,
    coalesce(lists.scores && '{NaN, Infinity, -Infinity}'::real[], false) as has_faulty_score
from nextstay_releases.guests
cross join catalogue
left join nextstay_releases.ranker_lists as lists using (release_id, guest)
left join visits using (guest)
where release_id = %(release_id)s
