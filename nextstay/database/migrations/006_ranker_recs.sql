-- The ranker as readers see it. They may see only `recs`, so its functions run as their owner.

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
'exclude are hotel ids; diversity runs from 0 to 1; model names a factor model.';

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
    profile nextstay_releases.profile :=
        nextstay_releases.profile_of(release, nextstay_releases.guest_number(release, guest_id), null);
    own nextstay_releases.ranker_hotels;
begin
    select * into own from nextstay_releases.ranker_hotels where release_id = release and hotel = target;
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
    select 'competition', score - coalesce((select sum(amount) from terms), 0), 'the pull of the destination''s hotels'
    from nextstay_releases.scores(release, profile, own.destination, own.destination)
    where hotel = target
    order by 2 desc;
end
$$;

comment on function recs.explain is
'One row per term of the score that a guest gets for a hotel. The contributions sum to the score.';

-- A function keeps its plan, whereas planning these joins for each look-up would take longer than running them.
create function nextstay_releases.nightly_list(release integer, who integer, id text)
returns table (
    rank integer, hotel_id text, hotel_name text, destination text, score real, expected_rating real, confidence real,
    reason text, hotel_key text
)
language plpgsql stable parallel safe rows 10 security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan as $$
declare
    list nextstay_releases.ranker_lists;
    own_odds real[];
    places integer[];
begin
    select * into list from nextstay_releases.ranker_lists where release_id = release and guest = who;
    select odds into own_odds from nextstay_releases.ranker_guests where release_id = release and guest = who;
    places := array(
        select place from generate_subscripts(list.hotels, 1) as place
        where list.hotels[place] not in (select hotel from nextstay_releases.withdrawn_hotels)
        limit 10
    );
    if cardinality(places) < 10 and cardinality(list.hotels) > 10 then
        -- Withdrawals have used up the spares.
        return query
        select
            live.rank, live.hotel_id, live.hotel_name, live.destination, live.score, live.expected_rating,
            live.confidence, live.reason, live.hotel_key
        from recs.recommend(id) as live;
        return;
    end if;
    return query
    select
        kept.rank::integer, shown.hotel_id, shown.hotel_name, shown.destination, list.scores[place],
        nextstay_releases.expected_rating(own_odds, shown.odds),
        nextstay_releases.confidence(own_odds, shown.odds),
        nextstay_releases.reason(
            (
                select claim from nextstay_releases.ranker_causes
                where release_id = release and cause = list.hotel_causes[place]
            ),
            (
                select claim from nextstay_releases.ranker_causes
                where release_id = release and cause = list.destination_causes[place]
            ),
            shown.merit, shown.figures, shown.boost
        ),
        shown.hotel_key
    from unnest(places) with ordinality as kept (place, rank)
    cross join lateral (
        select hotels.hotel_id, hotels.hotel_key, hotels.hotel_name, hotels.destination, odds, merit, figures, boost
        from nextstay_releases.hotels
        inner join nextstay_releases.ranker_hotels using (release_id, hotel)
        where release_id = release and hotel = list.hotels[place]
        offset 0
    ) as shown;
end
$$;

create view recs.recommendations as
select
    guests.guest_id,
    shown.rank,
    shown.hotel_id,
    shown.hotel_name,
    shown.destination,
    shown.score,
    shown.expected_rating,
    shown.confidence,
    shown.reason,
    guests.guest_key,
    shown.hotel_key,
    guests.release_id
from nextstay_releases.guests
cross join lateral nextstay_releases.nightly_list(guests.release_id, guests.guest, guests.guest_id) as shown
where guests.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.recommendations is 'One row per named guest and rank: the nightly list of ten hotels.';
comment on column recs.recommendations.guest_id is 'The guest whose list this is.';
comment on column recs.recommendations.rank is 'From 1, the best, to 10.';
comment on column recs.recommendations.hotel_id is 'A listed hotel at which the guest has not stayed.';
comment on column recs.recommendations.hotel_name is 'As in recs.hotels.';
comment on column recs.recommendations.destination is 'As in recs.hotels.';
comment on column recs.recommendations.score is
'The log odds that the guest chooses and likes it next, up to a constant for each guest. recs.explain splits it.';
comment on column recs.recommendations.expected_rating is 'From 1 to 5. Null if no review has a rating.';
comment on column recs.recommendations.confidence is 'The chance that the guest would rate it 4 or 5.';
comment on column recs.recommendations.reason is 'The score''s largest terms and the hotel''s figures, for the guest.';
comment on column recs.recommendations.guest_key is 'Your own key for the guest.';
comment on column recs.recommendations.hotel_key is 'Your own key for the hotel.';
comment on column recs.recommendations.release_id is 'The release that made the list.';

create view recs.similar_hotels as
select
    hotels.hotel_id,
    nearest.rank,
    others.hotel_id as similar_hotel_id,
    nearest.similarity,
    hotels.hotel_key,
    others.hotel_key as similar_hotel_key
from nextstay_releases.hotel_neighbours as neighbours
inner join nextstay_releases.hotels using (release_id, hotel)
cross join
    lateral (
        select
            stored.hotel,
            stored.similarity,
            (row_number() over (order by stored.place))::integer as rank
        from unnest(neighbours.hotels, neighbours.similarities) with ordinality as stored (hotel, similarity, place)
        where stored.hotel not in (select withdrawn_hotels.hotel from nextstay_releases.withdrawn_hotels)
    ) as nearest
inner join nextstay_releases.hotels as others
    on neighbours.release_id = others.release_id and nearest.hotel = others.hotel
where neighbours.release_id = (select pointer.release_id from nextstay_state.pointer) and nearest.rank <= 10;

comment on view recs.similar_hotels is 'One row per hotel and rank: the ten listed hotels that are most like it.';
comment on column recs.similar_hotels.hotel_id is 'Any hotel, listed or not.';
comment on column recs.similar_hotels.rank is 'From 1, the most alike, to 10.';
comment on column recs.similar_hotels.similar_hotel_id is 'A listed hotel.';
comment on column recs.similar_hotels.similarity is 'At most 1: place 35%, words 30%, price 20% and aspects 15%.';
comment on column recs.similar_hotels.hotel_key is 'Your own key for the hotel.';
comment on column recs.similar_hotels.similar_hotel_key is 'Your own key for the similar hotel.';

create view recs.flags as
select
    stays.review_id,
    hotels.hotel_id,
    guests.guest_id,
    stays.reviewed_on,
    flags.kind,
    flags.weight,
    format(
        'One of %s reviews of %s from new accounts in %s days, where about %s would be usual.',
        flags.reviews, flags.kind, flags.days, ceil(flags.expected)
    ) as reason
from nextstay_releases.flags
inner join nextstay_releases.stays using (release_id, stay)
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.guests using (release_id, guest)
where flags.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.flags is 'One row per review in a suspicious burst. It counts for less, and is never deleted.';
comment on column recs.flags.review_id is 'As in recs.reviews.';
comment on column recs.flags.hotel_id is 'The hotel that it is about.';
comment on column recs.flags.guest_id is 'Its author. Null if anonymous.';
comment on column recs.flags.reviewed_on is 'The day on which it was written.';
comment on column recs.flags.kind is 'praise or abuse.';
comment on column recs.flags.weight is 'What it counts for in the ranker, where any other review counts for 1.';
comment on column recs.flags.reason is 'The size of the burst, beside what would be usual.';
