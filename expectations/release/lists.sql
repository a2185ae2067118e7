with on_offer as (
    select hotel from nextstay_releases.hotels
    where release_id = %(release_id)s and is_listed
    except
    select hotel from nextstay_releases.hotel_ids
    inner join nextstay_state.withdrawals using (hotel_id)
    where release_id = %(release_id)s
),

visits as (
    select
        stays.guest,
        array_agg(distinct hotel) as hotels
    from nextstay_releases.stays
    inner join on_offer using (hotel)
    where release_id = %(release_id)s
    group by stays.guest
)

select
    guests.guest_id,
    least(10, (select count(*) from on_offer) - coalesce(cardinality(visits.hotels), 0))
    - coalesce(cardinality(lists.hotels), 0) as hotels_lacking,
    coalesce(lists.hotels && visits.hotels, false) as has_visited_hotel,
    (select count(distinct hotel) < count(*) from unnest(lists.hotels) as hotel) as has_repeat,
    coalesce(lists.scores && '{NaN, Infinity, -Infinity}'::real[], false) as has_faulty_score
from nextstay_releases.guests
left join nextstay_releases.ranker_lists as lists using (release_id, guest)
left join visits using (guest)
where release_id = %(release_id)s
