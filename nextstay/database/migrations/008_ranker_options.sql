-- The options of recs.recommend: priorities, diversity and the factor models.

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
