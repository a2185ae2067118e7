-- A guest's profile, the scores that it gives, and their parts.

-- A table function, so that the planner writes it into the caller.
create function nextstay_releases.dot(one real[], other real[]) returns table (product double precision)
language sql immutable parallel safe as $$
    select sum(x::double precision * y) from (select unnest(one) as x, unnest(other) as y) as pairs
$$;

-- The mean of the guest, if known, and of an admirer of each liked hotel.
create function nextstay_releases.profile_of(release integer, who integer, liked integer[])
returns nextstay_releases.profile
language plpgsql stable as $$
declare
    own nextstay_releases.profile;
begin
    select vector, destination_vector, seeds, seed_weights, odds into own
    from nextstay_releases.ranker_guests
    where release_id = release and guest = who;
    if cardinality(liked) > 0 then
        with people as (
            select vector, destination_vector, seeds, seed_weights
            from nextstay_releases.ranker_admirers
            where release_id = release and hotel = any(liked)
            union all
            select own.vector, own.destination_vector, own.seeds, own.seed_weights where who >= 0
        ),
        means as (
            select place, avg(x) as x, avg(y) as y
            from people, unnest(vector, destination_vector) with ordinality as elements (x, y, place)
            group by place
        ),
        seeded as (
            select seed, sum(weight) / (select count(*) from people) as weight
            from people, unnest(seeds, seed_weights) as elements (seed, weight)
            group by seed
        )
        select
            array(select x from means where x is not null order by place),
            array(select y from means where y is not null order by place),
            array(select seed from seeded order by seed),
            array(select weight from seeded order by seed)
        into own.vector, own.destination_vector, own.seeds, own.seed_weights;
    end if;
    return own;
end
$$;

-- Every hotel of the destinations from `low` to `high`, listed or not.
create function nextstay_releases.scores(release integer, who nextstay_releases.profile, low integer, high integer)
returns table (hotel integer, score double precision)
language plpgsql stable as $$
begin
    return query
    with linked as materialized (
        select causes.is_of_destination, links.target, sum(seeds.weight::double precision * links.weight) as total
        from unnest(who.seeds, who.seed_weights) as seeds (cause, weight)
        inner join nextstay_releases.ranker_causes as causes
            on causes.release_id = release and causes.cause = seeds.cause
        cross join unnest(causes.targets, causes.weights) as links (target, weight)
        group by causes.is_of_destination, links.target
    ),
    -- One pass over both kinds of row: a join here can be planned as a loop within a loop.
    leads as (
        select parts.hotel, max(parts.destination) as destination, sum(parts.boost) as boost, sum(parts.part) as lead
        from (
            select hotels.hotel, hotels.destination, hotels.boost, dot.product as part
            from nextstay_releases.ranker_hotels as hotels, nextstay_releases.dot(who.vector, hotels.vector)
            where hotels.release_id = release and hotels.destination between low and high
            union all
            select linked.target, null, 0, linked.total from linked where not linked.is_of_destination
        ) as parts
        group by parts.hotel
        having max(parts.destination) is not null
    ),
    places as (
        select
            leads.destination,
            array_agg(leads.hotel) as hotels,
            array_agg(leads.lead + leads.boost) as leads,
            ln(sum(exp(leads.lead))) as rivalry
        from leads
        group by leads.destination
    )
    select members.hotel, members.lead + shifts.shift
    from places
    cross join lateral (
        select dot.product - places.rivalry + coalesce((
            select linked.total from linked where linked.is_of_destination and linked.target = places.destination
        ), 0) as shift
        from nextstay_releases.ranker_destinations as stored
        cross join nextstay_releases.dot(who.destination_vector, stored.vector)
        where stored.release_id = release and stored.destination = places.destination
        offset 0
    ) as shifts
    cross join unnest(places.hotels, places.leads) as members (hotel, lead);
end
$$;

create function nextstay_releases.contributions(release integer, who nextstay_releases.profile, target integer)
returns table (
    cause integer, factor text, is_of_destination boolean, contribution double precision, about text, claim text
)
language plpgsql stable as $$
declare
    own real[];
    place integer;
    place_vector real[];
begin
    select hotels.vector, destination, places.vector into own, place, place_vector
    from nextstay_releases.ranker_hotels as hotels
    inner join nextstay_releases.ranker_destinations as places using (release_id, destination)
    where release_id = release and hotel = target;
    return query
    select causes.cause, causes.factor, causes.is_of_destination, dot.product, causes.about, causes.claim
    from
        nextstay_releases.ranker_causes as causes,
        nextstay_releases.dot(
            (case when causes.is_of_destination then who.destination_vector else who.vector end)[start + 1:stop],
            (case when causes.is_of_destination then place_vector else own end)[start + 1:stop]
        )
    where release_id = release and stop > 0
    union all
    select
        causes.cause, causes.factor, causes.is_of_destination,
        seeds.weight::double precision * causes.weights[link], causes.about, causes.claim
    from unnest(who.seeds, who.seed_weights) as seeds (cause, weight)
    inner join nextstay_releases.ranker_causes as causes on release_id = release and causes.cause = seeds.cause
    cross join array_position(causes.targets, case when causes.is_of_destination then place else target end) as link
    where link is not null;
end
$$;
