-- The recommenders of Ebadi 2016 and Leal et al. 2017.

-- Most guests wrote one review, so many share a list. The three arrays run in parallel, best first.
create table nextstay_releases.model_lists (
    release_id integer not null,
    list integer not null,
    model text collate "C" not null,
    hotels integer[] not null,
    predicted_ratings real[] not null,
    fallbacks boolean[] not null,
    primary key (release_id, model, list)
);

-- The lists of 256 guests at a time: a row for each guest and model would be the largest table of a release.
create table nextstay_releases.guest_model_lists (
    release_id integer not null,
    block integer not null,
    lists integer[] not null,
    model text collate "C" not null,
    primary key (release_id, model, block)
);

create table nextstay_releases.clusters (
    release_id integer not null,
    cluster integer not null,
    guest_count integer not null,
    mean_rating double precision,
    keywords text[] not null,
    description text not null,
    primary key (release_id, cluster)
);

-- The clusters as they would have been on the backtest's day. A guest without a row is in cluster 0.
create table nextstay_releases.backtest_clusters (
    release_id integer not null,
    guest integer not null,
    cluster integer not null,
    primary key (release_id, guest)
);

create view recs.model_recommendations as
select
    model_lists.model,
    guests.guest_id,
    places.rank,
    hotels.hotel_id,
    places.predicted_rating,
    places.is_fallback,
    guests.guest_key,
    hotels.hotel_key
from nextstay_releases.guests
inner join nextstay_state.runs using (release_id)
cross join unnest(runs.models) as trained (model)
inner join nextstay_releases.guest_model_lists as blocks
    on guests.release_id = blocks.release_id and trained.model = blocks.model and guests.guest / 256 = blocks.block
inner join nextstay_releases.model_lists
    on
        guests.release_id = model_lists.release_id
        and trained.model = model_lists.model
        and blocks.lists[guests.guest % 256 + 1] = model_lists.list
cross join
    lateral (
        -- Ranked after withdrawals are taken out, so that they leave no gap.
        select
            stored.hotel,
            stored.predicted_rating,
            stored.is_fallback,
            (row_number() over (order by stored.place))::integer as rank
        from
            unnest(model_lists.hotels, model_lists.predicted_ratings, model_lists.fallbacks)
            with ordinality as stored (hotel, predicted_rating, is_fallback, place)
        where stored.hotel not in (select withdrawn_hotels.hotel from nextstay_releases.withdrawn_hotels)
    ) as places
inner join nextstay_releases.hotels on guests.release_id = hotels.release_id and places.hotel = hotels.hotel
where guests.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.model_recommendations is
'One row per model, named guest and rank, for the models of Ebadi 2016 and Leal et al. 2017.';
comment on column recs.model_recommendations.model is
'nmf, user_cf, item_cf, multi_criteria_polarity, multi_criteria_aspects, composite, als_mrr, als_nnra or als_pwra.';
comment on column recs.model_recommendations.guest_id is 'The guest whose list this is.';
comment on column recs.model_recommendations.rank is 'From 1 to 10. A withdrawal shortens the list until the next run.';
comment on column recs.model_recommendations.hotel_id is 'A listed hotel at which the guest has not stayed.';
comment on column recs.model_recommendations.predicted_rating is 'From 1 to 5, to two decimals.';
comment on column recs.model_recommendations.is_fallback is
'The method itself knew nothing of this guest and hotel, so NMF or an average answered.';
comment on column recs.model_recommendations.guest_key is 'Your own key for the guest.';
comment on column recs.model_recommendations.hotel_key is 'Your own key for the hotel.';

create view recs.clusters as
select
    clusters.cluster,
    clusters.guest_count,
    clusters.mean_rating,
    clusters.keywords,
    clusters.description
from nextstay_releases.clusters
where clusters.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.clusters is 'One row per cluster of guests, by topics and demographics.';
comment on column recs.clusters.cluster is
'As in recs.guests. Numbered afresh each night, from 0, which also takes the guests of whom nothing is known.';
comment on column recs.clusters.guest_count is 'Its guests when the release was built.';
comment on column recs.clusters.mean_rating is 'The mean of their overall ratings, from 1 to 5.';
comment on column recs.clusters.keywords is 'Words of the topics that they write about more than other guests.';
comment on column recs.clusters.description is 'Its size, topics and commonest demographics, in words.';
