-- One guest and one hotel.

create function recs.predict(guest_id text, hotel_id text)
returns table (expected_rating real, likely_rating integer, confidence real)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select
        nextstay_releases.expected_rating(guests.odds, hotels.odds),
        (
            select max(stars) from generate_series(1, 5) as stars
            where nextstay_releases.expectation(
                guests.odds, hotels.odds, array_fill(0, array[stars - 1]) || array_fill(1, array[6 - stars])
            ) > 0.5
        ),
        nextstay_releases.confidence(guests.odds, hotels.odds)
    from nextstay_releases.ranker_guests as guests, nextstay_releases.ranker_hotels as hotels
    where
        guests.release_id = (select nextstay_releases.current_release())
        and guests.guest = (select nextstay_releases.guest_number(nextstay_releases.current_release(), guest_id))
        and hotels.release_id = guests.release_id
        and hotels.hotel = (select nextstay_releases.hotel_number(nextstay_releases.current_release(), hotel_id))
$$;

comment on function recs.predict is
'How a guest, known or not, would rate a hotel from 1 to 5: the mean, the median, and the chance of 4 or 5.';

create function recs.explain(guest_id text, hotel_id text)
returns table (factor text, contribution double precision, detail text)
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
declare
    release integer := nextstay_releases.current_release();
    target integer := nextstay_releases.hotel_number(release, hotel_id);
    who integer := nextstay_releases.guest_number(release, guest_id);
    profile nextstay_releases.profile := nextstay_releases.profile_of(release, who, null);
    own nextstay_releases.ranker_hotels;
    total double precision;
begin
    select * into own from nextstay_releases.ranker_hotels where release_id = release and hotel = target;
    -- The nightly list saves scoring the whole destination.
    total := coalesce(
        (
            select scores[array_position(hotels, target)] from nextstay_releases.ranker_lists
            where release_id = release and guest = who
        ),
        (
            select score from nextstay_releases.scores(release, profile, own.destination, own.destination)
            where hotel = target
        )
    );
    return query
    with terms (name, amount, words) as (
        select
            parts.factor,
            sum(parts.contribution),
            (array_agg(
                coalesce(own.details[cause + 1], case when parts.contribution > 0 then claim end, about)
                order by abs(parts.contribution) desc
            ))[1]
        from nextstay_releases.contributions(release, profile, target) as parts
        where parts.contribution <> 0
        group by parts.factor
        union all
        select 'boost', own.boost, 'set by the site' where own.boost <> 0
    )
    select * from terms
    union all
    select 'competition', total - coalesce((select sum(amount) from terms), 0), 'the pull of the destination''s hotels'
    where total is not null
    order by 2 desc;
end
$$;

comment on function recs.explain is
'One row per term of the score that a guest gets for a hotel. The contributions sum to the score.';
