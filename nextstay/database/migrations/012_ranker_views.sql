-- What the ranker worked out in the night.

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
