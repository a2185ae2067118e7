-- name: begin
set local transaction_isolation = 'repeatable read';
set local transaction_read_only = 'on';
set local statement_timeout = '15s';
select * from recs.releases
where is_current;

-- name: recommend
select * from
    recs.recommend(
        guest_id => %(guest_id)s,
        destination => %(destination)s,
        n => %(n)s,
        max_price => %(max_price)s,
        priorities => %(priorities)s,
        liked => %(liked)s,
        exclude => %(exclude)s,
        include_visited => %(include_visited)s,
        diversity => %(diversity)s,
        model => %(model)s
    )
order by rank;

-- name: predict
select * from recs.predict(%(guest_id)s, %(hotel_id)s);

-- name: explain
select * from recs.explain(%(guest_id)s, %(hotel_id)s)
order by abs(contribution) desc, factor asc;

-- name: hotel
select * from recs.hotels
where
    hotel_id = (
        select hotel_ids.hotel_id from recs.hotel_ids
        where hotel_ids.given_hotel_id = %(hotel_id)s
    );

-- name: hotels
-- Every word must occur, whatever its case and accents.
select * from recs.hotels
where
    (
        %(destination)s is null
        or lower(%(destination)s) in (lower(destination), lower(split_part(destination, ',', 1)))
    )
    and (
        %(q)s is null
        or %(q)s in (hotel_id, hotel_key)
        or regexp_replace(normalize(concat_ws(' ', hotel_name, destination), nfd), '[\u0300-\u036f]', '', 'g')
        ilike all(%(words)s::text[])
    )
order by review_count desc, hotel_id asc
limit %(most)s offset %(skipped)s;

-- name: destinations
select * from (
    select
        destination,
        count(*) filter (where is_listed) as hotel_count,
        sum(review_count) as review_count
    from recs.hotels
    where destination is not null
    group by destination
) as destinations
where regexp_replace(normalize(destination, nfd), '[\u0300-\u036f]', '', 'g') ilike all(%(words)s::text[])
order by review_count desc, destination asc
limit %(most)s offset %(skipped)s;

-- name: similar_hotels
select
    hotels.*,
    similar_hotels.rank,
    similar_hotels.similarity
from recs.similar_hotels
inner join recs.hotels on similar_hotels.similar_hotel_id = hotels.hotel_id
where similar_hotels.hotel_id = %(hotel_id)s
order by similar_hotels.rank;
