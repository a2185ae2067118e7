-- The parts that the functions and views of `recs` are made from. All are stable, so one call sees one release.

create type nextstay_releases.profile as (
    vector real[], destination_vector real[], seeds integer[], seed_weights real[], odds real[]  -- noqa: LT01
);

create function nextstay_releases.refuse(argument text, problem text, way_out text) returns integer
language plpgsql stable as $$
begin
    raise invalid_parameter_value using message = problem, hint = way_out, column = argument;
end
$$;

create function nextstay_releases.current_release() returns integer
language plpgsql stable as $$
begin
    return coalesce(
        (select release_id from nextstay_state.pointer),
        nextstay_releases.refuse('', 'There is no release yet.', 'Publish one with `nextstay run`.')
    );
end
$$;

-- -1, the stranger, for a guest who is null, unknown, erased or without a stay.
create function nextstay_releases.guest_number(release integer, id text) returns integer
language plpgsql stable as $$
begin
    return coalesce((
        select guest
        from nextstay_releases.guests
        where
            release_id = release and guest_id = id
            and exists (select from nextstay_releases.stays where release_id = release and stays.guest = guests.guest)
    ), -1);
end
$$;

create function nextstay_releases.hotel_number(release integer, id text) returns integer
language plpgsql stable strict as $$
begin
    return coalesce(
        (select hotel from nextstay_releases.hotel_ids where release_id = release and hotel_id = id),
        nextstay_releases.refuse('hotel_id', format('There is no hotel %L.', left(id, 100)), 'See recs.hotels.')
    );
end
$$;

-- Ids that the release does not know are passed over: a site may be newer than its last run.
create function nextstay_releases.hotel_numbers(release integer, ids text[]) returns integer[]
language plpgsql stable as $$
begin
    return array(
        select distinct hotel from nextstay_releases.hotel_ids where release_id = release and hotel_id = any(ids)
    );
end
$$;

create function nextstay_releases.destination_number(release integer, given text) returns integer
language plpgsql stable strict as $$
declare
    wanted text := nextstay_releases.plain(left(given, 200));
    matches integer[];
    names text;
begin
    select array_agg(destination), string_agg(name, '; ' order by name) into matches, names
    from (
        select destination, name, rank() over (order by name = given desc, plain_name = wanted desc) as closeness
        from nextstay_releases.ranker_destinations
        where release_id = release and (name = given or wanted in (plain_name, plain_town))
    ) as found
    where closeness = 1;
    if cardinality(matches) = 1 then
        return matches[1];
    elsif cardinality(matches) > 1 then
        return nextstay_releases.refuse(
            'destination', format('%L could be any of: %s.', given, names), 'Give the full name.'
        );
    end if;
    -- Nearest by shared pairs of letters, which needs no extension.
    select string_agg(name, '; ') into names
    from (
        select name
        from nextstay_releases.ranker_destinations
        where release_id = release and name is not null
        order by (
            select sum((strpos(' ' || plain_name, pair) > 0)::integer + (strpos(' ' || plain_town, pair) > 0)::integer)
            from generate_series(1, length(wanted)) as place, substr(' ' || wanted, place, 2) as pair
        ) desc, length(plain_town), name
        limit 3
    ) as nearest;
    return nextstay_releases.refuse(
        'destination',
        format('There is no destination %L.', left(given, 100)) || coalesce(' The nearest are: ' || names || '.', ''),
        'recs.hotels lists every destination.'
    );
end
$$;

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

create function nextstay_releases.reason(hotel_claim text, place_claim text, merit text, figures text, boost real)
returns text
language plpgsql immutable parallel safe as $$
declare
    reason text := concat_ws('; ', case when boost > 0 then 'promoted' end, hotel_claim, place_claim, merit, figures);
begin
    return upper(left(reason, 1)) || substr(reason, 2);
end
$$;

-- The mean of a value for each number of stars, under a guest's and a hotel's odds.
create function nextstay_releases.expectation(guest real[], hotel real[], by_stars integer[]) returns real
language plpgsql immutable strict parallel safe as $$
declare
    skipped integer := case when guest[1] = 0 then 5 else 0 end;
    odds double precision;
    total double precision := 0;
    weighted double precision := 0;
begin
    for stars in 1..5 loop
        odds := guest[skipped + stars]::double precision * hotel[skipped + stars];
        total := total + odds;
        weighted := weighted + odds * by_stars[stars];
    end loop;
    return weighted / total;
end
$$;

create function nextstay_releases.expected_rating(guest real[], hotel real[]) returns real
language sql immutable parallel safe
return nextstay_releases.expectation(guest, hotel, '{1, 2, 3, 4, 5}');

create function nextstay_releases.confidence(guest real[], hotel real[]) returns real
language sql immutable parallel safe
return nextstay_releases.expectation(guest, hotel, '{0, 0, 0, 1, 1}');

-- What a visitor's priorities add to each hotel's score, with the claim of the one that adds most.
create function nextstay_releases.priority_scores(release integer, priorities jsonb, low integer, high integer)
returns table (hotel integer, score double precision, claim text)
language plpgsql stable strict as $$
declare
    given record;
begin
    if jsonb_typeof(priorities) <> 'object' then
        perform nextstay_releases.refuse('priorities', 'priorities is not a JSON object.', 'Write {"value": 2}.');
    end if;
    for given in select * from jsonb_each(priorities) loop
        if jsonb_typeof(given.value) <> 'number' or given.value not between '0' and '10' then
            perform nextstay_releases.refuse(
                'priorities',
                format('The priority %L is not a number from 0 to 10.', left(given.key, 100)),
                'Write {"cleanliness": 2, "value": 1}.'
            );
        elsif not exists (
            select from nextstay_releases.hotel_strengths where release_id = release and priority = lower(given.key)
        ) then
            perform nextstay_releases.refuse('priorities', format('There is no priority %L.', left(given.key, 100)), (
                select coalesce('Choose from: ' || string_agg(distinct priority, ', ') || '.', 'This data has none.')
                from nextstay_releases.hotel_strengths where release_id = release
            ));
        end if;
    end loop;
    return query
    select
        parts.hotel,
        sum(parts.part),
        (array_agg(parts.claim order by parts.part desc) filter (where parts.part > 0 and parts.claim is not null))[1]
    from (
        select strengths.hotel, 0.5 * wanted.value::double precision * strengths.strength as part, strengths.claim
        from jsonb_each(priorities) as wanted, nextstay_releases.ranker_hotels as hotels, lateral (
            select * from nextstay_releases.hotel_strengths as stored
            where stored.release_id = release and stored.priority = lower(wanted.key) and stored.hotel = hotels.hotel
            offset 0
        ) as strengths
        where hotels.release_id = release and hotels.destination between low and high
    ) as parts
    group by parts.hotel;
end
$$;

-- Maximal marginal relevance: the places of `n` hotels, each penalised for its likeness to one chosen before it.
-- Likeness is that of recs.similar_hotels. At a diversity of 1, a twin needs 8 more in score to be listed next.
create function nextstay_releases.diversified(
    release integer, pool integer[], scores real[], n integer, diversity double precision
) returns integer[]
language plpgsql stable as $$
declare
    chosen integer[] := array[1];
    likeness double precision[] := array_fill(0, array[cardinality(pool)]);
begin
    while cardinality(chosen) < least(n, cardinality(pool)) loop
        with members as (
            select given.place, neighbours.traits, nullif(hotels.destination_number, -1) as destination
            from unnest(pool) with ordinality as given (hotel, place)
            inner join nextstay_releases.hotel_neighbours as neighbours
                on neighbours.release_id = release and neighbours.hotel = given.hotel
            inner join nextstay_releases.hotels on hotels.release_id = release and hotels.hotel = given.hotel
        )
        select array_agg(
            greatest(
                likeness[others.place],
                dot.product + case when others.destination = latest.destination then 0.35 else 0 end
            )
            order by others.place
        ) into likeness
        from members as latest, members as others, nextstay_releases.dot(latest.traits, others.traits)
        where latest.place = chosen[cardinality(chosen)];
        chosen := chosen || (
            select place from generate_subscripts(pool, 1) as place
            where place <> all(chosen)
            order by scores[place] - 8 * diversity * likeness[place] desc, place
            limit 1
        );
    end loop;
    return chosen;
end
$$;

-- Null for a guest whom the model does not know.
create function nextstay_releases.factors_of(release integer, who integer, name text) returns real[]
language plpgsql stable as $$
begin
    if not exists (select from nextstay_releases.hotel_factors where release_id = release and model = name) then
        perform nextstay_releases.refuse('model', format('There is no factor model %L.', left(name, 100)), (
            select concat_ws(', ', 'Choose from: ranker', string_agg(distinct model, ', ')) || '.'
            from nextstay_releases.hotel_factors where release_id = release
        ));
    end if;
    return (
        select factors from nextstay_releases.guest_factors where release_id = release and guest = who and model = name
    );
end
$$;

-- The same choice of causes as models_ml.ranker.reasons makes for the nightly lists.
create function nextstay_releases.live_reason(
    release integer, who nextstay_releases.profile, target integer, priority_claim text, with_destination boolean
) returns text
language plpgsql stable as $$
begin
    return (
        with leaders as (
            select distinct on (is_of_destination) is_of_destination, claim
            from nextstay_releases.contributions(release, who, target)
            where claim is not null and contribution::real >= 0.1::real
            order by is_of_destination, contribution::real desc, cause
        )
        select nextstay_releases.reason(
            nullif(concat_ws('; ', priority_claim, (select claim from leaders where not is_of_destination)), ''),
            (select claim from leaders where is_of_destination and with_destination),
            merit, figures, boost
        )
        from nextstay_releases.ranker_hotels
        where release_id = release and hotel = target
    );
end
$$;
