-- Live lists. Readers may see only `recs`, so its functions run as their owner.

create function nextstay_releases.ranked(
    guest_id text, destination text, n integer, max_price double precision, priorities jsonb, liked text[],
    excluded text[], include_visited boolean, diversity double precision, model_name text
) returns table (
    release integer, place integer, listed integer, total real, reason text, guest_odds real[], is_personalised boolean
)
language plpgsql stable
set plan_cache_mode = force_generic_plan set jit = off as $$
declare
    who integer;
    admired integer[];
    barred integer[];
    low integer;
    high integer;
    profile nextstay_releases.profile;
    own_factors real[];
    pool integer[];
    scores real[];
    claims text[];
    places integer[];
begin
    if n not between 1 and 10000 then
        perform nextstay_releases.refuse('n', format('n is %s.', n), 'Ask for 1 to 10000 hotels.');
    elsif diversity not between 0 and 1 or (diversity > 0 and n > 50) then
        perform nextstay_releases.refuse('diversity', 'diversity is out of range.', 'Give 0 to 1, and n up to 50.');
    elsif cardinality(liked) > 1000 then
        perform nextstay_releases.refuse('liked', 'liked has too many hotels.', 'Give at most 1000.');
    end if;
    release := nextstay_releases.current_release();
    who := nextstay_releases.guest_number(release, guest_id);
    low := coalesce(nextstay_releases.destination_number(release, destination), 0);
    high := case when destination is null then 2147483647 else low end;
    admired := nextstay_releases.hotel_numbers(release, liked);
    barred := nextstay_releases.hotel_numbers(release, excluded)
        || array(select hotel from nextstay_releases.withdrawn_hotels)
        || case when not include_visited then
            admired || array(select hotel from nextstay_releases.stays where release_id = release and guest = who)
        end;
    profile := nextstay_releases.profile_of(release, who, admired);
    if model_name is not null then
        own_factors := nextstay_releases.factors_of(release, who, model_name);
        if own_factors is not null and cardinality(admired) > 0 then
            perform nextstay_releases.refuse('liked', 'A factor model cannot use liked.', 'Leave out model or liked.');
        end if;
    end if;

    with parts as (
        select scored.hotel, scored.score, null as claim, true as is_scored
        from nextstay_releases.scores(release, profile, low, high) as scored
        where own_factors is null
        union all
        select hotel, dot.product, null, true
        from nextstay_releases.ranker_hotels as hotels
        inner join nextstay_releases.hotel_factors using (release_id, hotel)
        cross join nextstay_releases.dot(own_factors, factors)
        where
            own_factors is not null and release_id = release and model = model_name
            and hotels.destination between low and high
        union all
        select *, false from nextstay_releases.priority_scores(release, priorities, low, high)
    ),
    best as (
        select hotel, score, claim
        from (
            select hotel, sum(score)::real as score, max(claim) as claim
            from parts
            where hotel not in (select unnest(barred))
            group by hotel
            having bool_or(is_scored)
            order by 2 desc, 1
        ) as sorted
        -- A subquery, so that hotels are looked up in order, and only until there are enough.
        where (
            select is_listed and (max_price is null or price <= max_price)
            from nextstay_releases.hotels
            where release_id = release and hotels.hotel = sorted.hotel
        )
        order by score desc, hotel
        limit case when diversity > 0 then 5 * n + 20 else n end
    )
    select array_agg(hotel), array_agg(score), array_agg(claim) into pool, scores, claims from best;
    if pool is null then
        return;
    end if;

    places := case
        when diversity > 0 then nextstay_releases.diversified(release, pool, scores, n, diversity)
        else array(select generate_subscripts(pool, 1))
    end;
    guest_odds := profile.odds;
    is_personalised := who >= 0 or cardinality(admired) > 0 or coalesce(priorities @? '$.* ? (@ > 0)', false);
    for rank in 1..cardinality(places) loop
        place := rank;
        listed := pool[places[rank]];
        total := scores[places[rank]];
        if own_factors is null then
            reason := nextstay_releases.live_reason(
                release, profile, listed, claims[places[rank]], destination is null
            );
        else
            select nextstay_releases.reason(claims[places[rank]], null, 'ranked by ' || model_name, figures, 0)
            into reason from nextstay_releases.ranker_hotels where release_id = release and hotel = listed;
        end if;
        return next;
    end loop;
end
$$;

create function recs.recommend(
    guest_id text,
    destination text default null,
    n integer default 10,
    max_price double precision default null,
    priorities jsonb default null,
    liked text[] default null,
    exclude text[] default null,
    include_visited boolean default false,
    diversity double precision default 0,
    model text default null
) returns table (
    rank integer, hotel_id text, hotel_name text, destination text, score real, expected_rating real, confidence real,
    reason text, is_personalised boolean, hotel_key text, release_id integer
)
language sql stable security definer set search_path = pg_catalog, pg_temp as $$
    select
        ranked.place, shown.hotel_id, shown.hotel_name, shown.destination, ranked.total,
        nextstay_releases.expected_rating(ranked.guest_odds, shown.odds),
        nextstay_releases.confidence(ranked.guest_odds, shown.odds),
        ranked.reason, ranked.is_personalised, shown.hotel_key, ranked.release
    from nextstay_releases.ranked(
        guest_id, destination, coalesce(n, 10), max_price, nullif(priorities, 'null'), liked, exclude,
        coalesce(include_visited, false), coalesce(diversity, 0), nullif(model, 'ranker')
    )
    cross join lateral (
        select hotels.hotel_id, hotels.hotel_key, hotels.hotel_name, hotels.destination, ranker_hotels.odds
        from nextstay_releases.hotels
        inner join nextstay_releases.ranker_hotels using (release_id, hotel)
        where release_id = ranked.release and hotel = ranked.listed
        offset 0
    ) as shown
    order by ranked.place
$$;

comment on function recs.recommend is
'The n best hotels for a guest, or for a stranger if guest_id is null or unknown. destination takes a full name or a '
'town; max_price leaves out dearer and unpriced hotels; priorities is JSON such as {"cleanliness": 2}; liked and '
'exclude are hotel ids or keys; diversity runs from 0 to 1; model names a factor model.';
