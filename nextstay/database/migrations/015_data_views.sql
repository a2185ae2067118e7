-- The views of the data and of the runs. Each reads the pointer once, so a query sees one release whole.

create view recs.hotels as
select
    hotels.hotel_id,
    hotels.hotel_key,
    hotels.hotel_name,
    hotels.destination,
    hotels.price,
    hotels.review_count,
    hotels.mean_rating,
    hotel_tiers.value_tier,
    hotel_keywords.keywords,
    hotels.country,
    hotels.address,
    hotels.latitude,
    hotels.longitude,
    hotels.hotel_class,
    hotels.is_listed and withdrawn_hotels.hotel is null as is_listed
from nextstay_releases.hotels
left join nextstay_releases.hotel_tiers using (release_id, hotel)
left join nextstay_releases.hotel_keywords using (release_id, hotel)
left join nextstay_releases.withdrawn_hotels using (release_id, hotel)
where hotels.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.hotels is 'One row per hotel, whether or not it can be recommended.';
comment on column recs.hotels.hotel_id is 'The source''s name and its key for the hotel. It never changes.';
comment on column recs.hotels.hotel_key is 'Your own key: the catalogue''s, else that of the hotel''s source.';
comment on column recs.hotels.hotel_name is 'The name, or "Hotel" and the key where no source gives one.';
comment on column recs.hotels.destination is 'The town or region. Null if unknown.';
comment on column recs.hotels.price is 'A night''s price, in the source''s currency.';
comment on column recs.hotels.review_count is 'Its reviews, from all sources.';
comment on column recs.hotels.mean_rating is 'The mean of its overall ratings, from 1 to 5.';
comment on column recs.hotels.value_tier is 'Its group by value for money.';
comment on column recs.hotels.keywords is 'Up to ten words that set its reviews apart.';
comment on column recs.hotels.country is 'As the source gave it.';
comment on column recs.hotels.address is 'As the source gave it.';
comment on column recs.hotels.latitude is 'In degrees.';
comment on column recs.hotels.longitude is 'In degrees.';
comment on column recs.hotels.hotel_class is 'The official stars.';
comment on column recs.hotels.is_listed is 'It is in the catalogue and is not withdrawn.';

create view recs.hotel_ids as
select
    hotel_ids.hotel_id as given_hotel_id,
    hotels.hotel_id
from nextstay_releases.hotel_ids
inner join nextstay_releases.hotels using (release_id, hotel)
where hotels.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.hotel_ids is 'One row per id that a hotel answers to: its own, and each alias.';
comment on column recs.hotel_ids.given_hotel_id is 'A source''s name and its key for the hotel.';
comment on column recs.hotel_ids.hotel_id is 'The hotel''s oldest id, which the other views show.';

create view recs.guests as
select
    guests.guest_id,
    guests.guest_key,
    guests.review_count,
    guest_clusters.cluster,
    guest_keywords.keywords
from nextstay_releases.guests
left join nextstay_releases.guest_clusters using (release_id, guest)
left join nextstay_releases.guest_keywords using (release_id, guest)
where guests.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.guests is 'One row per named guest.';
comment on column recs.guests.guest_id is 'The source''s name and its key for the guest. It never changes.';
comment on column recs.guests.guest_key is 'The source''s own key.';
comment on column recs.guests.review_count is 'The reviews that they wrote.';
comment on column recs.guests.cluster is 'Their group by demographics and keywords.';
comment on column recs.guests.keywords is 'Up to ten words for what they write about.';

create view recs.reviews as
select
    stays.review_id,
    stays.source,
    hotels.hotel_id,
    guests.guest_id,
    stays.reviewed_on,
    stays.rating,
    stays.original_rating,
    review_polarities.language,
    review_polarities.polarity,
    nextstay_raw.full_text(reviews.title, reviews.text, reviews.liked, reviews.disliked) as text,
    reviews.title,
    reviews.liked,
    reviews.disliked
from nextstay_releases.stays
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.guests using (release_id, guest)
left join nextstay_releases.review_polarities using (release_id, stay)
left join nextstay_raw.reviews on stays.record_id = reviews.record_id
where stays.release_id = (select pointer.release_id from nextstay_state.pointer) and stays.review_id is not null;

comment on view recs.reviews is 'One row per review, in its newest version.';
comment on column recs.reviews.review_id is 'The source''s name and its key for the review, or a hash.';
comment on column recs.reviews.source is 'The source that gave it.';
comment on column recs.reviews.hotel_id is 'The hotel reviewed.';
comment on column recs.reviews.guest_id is 'The writer. Null if anonymous.';
comment on column recs.reviews.reviewed_on is 'The day it was written, if known.';
comment on column recs.reviews.rating is 'The overall rating, mapped linearly to 1-5.';
comment on column recs.reviews.original_rating is 'The overall rating on the source''s scale.';
comment on column recs.reviews.language is 'The detected language''s code.';
comment on column recs.reviews.polarity is 'The text''s sentiment, from -1 to 1. Null where it cannot be judged.';
comment on column recs.reviews.text is 'The title, body, liked and disliked texts as written, on separate lines.';
comment on column recs.reviews.title is 'The title, where the source has it apart.';
comment on column recs.reviews.liked is 'What the guest liked, where the site asks.';
comment on column recs.reviews.disliked is 'What the guest disliked, where the site asks.';

create view recs.stays as
select
    guests.guest_id,
    hotels.hotel_id,
    coalesce(stays.booked_on, stays.reviewed_on) as stayed_on,
    stays.review_id,
    guests.guest_key,
    hotels.hotel_key,
    stays.rating,
    stays.is_booked
from nextstay_releases.stays
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.guests using (release_id, guest)
where stays.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.stays is 'One row per stay: a booking, a review, or the two together.';
comment on column recs.stays.guest_id is 'Who stayed. Null if anonymous.';
comment on column recs.stays.hotel_id is 'Where they stayed.';
comment on column recs.stays.stayed_on is 'The booking''s day, else the review''s.';
comment on column recs.stays.review_id is 'Null if the stay was not reviewed.';
comment on column recs.stays.guest_key is 'The source''s own key for the guest.';
comment on column recs.stays.hotel_key is 'Your own key for the hotel.';
comment on column recs.stays.rating is 'The review''s overall rating, from 1 to 5.';
comment on column recs.stays.is_booked is 'A booking vouches for the stay.';

create view recs.releases as
select
    runs.release_id,
    runs.published_at,
    runs.as_of,
    coalesce(runs.release_id = pointer.release_id, false) as is_current,
    runs.mlflow_run_id,
    runs.status,
    runs.reason,
    runs.backtest_day,
    runs.started_at,
    runs.run_name,
    runs.airflow_run_id,
    runs.mlflow_experiment_id
from nextstay_state.runs
cross join nextstay_state.pointer
where runs.status in ('published', 'held', 'experiment') and not runs.is_pruned;

comment on view recs.releases is 'One row per kept release, any of which can be published.';
comment on column recs.releases.release_id is 'The number of the run that built it.';
comment on column recs.releases.published_at is 'When it last became current. Null if it never did.';
comment on column recs.releases.as_of is
'The day of its newest review or, once reviews have stopped, of its last arrival.';
comment on column recs.releases.is_current is 'The other views show this release.';
comment on column recs.releases.mlflow_run_id is 'Its run in MLflow.';
comment on column recs.releases.status is 'published, held (by the gate) or experiment.';
comment on column recs.releases.reason is 'Why it was held.';
comment on column recs.releases.backtest_day is 'The first day of its backtest. Null if it had none.';
comment on column recs.releases.started_at is 'When its run began.';
comment on column recs.releases.run_name is 'The name given when the run was triggered.';
comment on column recs.releases.airflow_run_id is 'Its run in Airflow.';
comment on column recs.releases.mlflow_experiment_id is 'The MLflow experiment that holds its run.';

create view recs.sources as
with last_loads as (
    select distinct on (source, origin)
        source,
        origin,
        status,
        message
    from nextstay_raw.loads
    -- Only collectors fail, and one that was taken out of the settings no longer counts.
    where
        status = 'ok' or not exists (
            select from nextstay_state.runs
            where runs.started_at > loads.loaded_at and not runs.settings -> 'collectors' ? loads.origin
        )
    order by source asc, origin asc, load_id desc
),

health as (
    select
        source,
        case
            when bool_or(status = 'failed') then 'failed'
            when bool_or(status = 'shrunk') then 'shrunk'
            else 'ok'
        end as status,
        string_agg(origin || ': ' || message, ' ' order by origin) filter (where status != 'ok') as message
    from last_loads
    group by source
),

totals as (
    select
        source,
        max(loaded_at) filter (where status != 'failed') as last_collected_at,
        sum(records_added) as records_added
    from nextstay_raw.loads
    group by source
)

select
    source,
    coalesce(health.status, 'ok') as status,
    health.message,
    totals.last_collected_at,
    totals.records_added,
    (
        select count(*) from nextstay_raw.rejects
        where rejects.source = totals.source
    ) as records_rejected,
    (
        select count(stays.review_id) from nextstay_releases.stays
        where
            stays.source = totals.source
            and stays.release_id = (select pointer.release_id from nextstay_state.pointer)
    ) as review_count
from totals
left join health using (source);

comment on view recs.sources is 'One row per source, as of its last collection.';
comment on column recs.sources.source is 'The name that starts its ids.';
comment on column recs.sources.status is 'ok, failed, or shrunk (it returned far less than usual).';
comment on column recs.sources.message is 'What went wrong.';
comment on column recs.sources.last_collected_at is 'When it was last read.';
comment on column recs.sources.records_added is 'The reviews, bookings, hotels and guests that it has given.';
comment on column recs.sources.records_rejected is 'Its records that were set aside.';
comment on column recs.sources.review_count is 'Its reviews in the current release.';

create view recs.rejects as
select
    rejects.source,
    rejects.place,
    rejects.reason,
    loads.loaded_at as rejected_at
from nextstay_raw.rejects
inner join nextstay_raw.loads using (load_id);

comment on view recs.rejects is 'One row per record that could not be read.';
comment on column recs.rejects.source is 'The source that gave it.';
comment on column recs.rejects.place is 'The file and line, or the address.';
comment on column recs.rejects.reason is 'Why it was set aside.';
comment on column recs.rejects.rejected_at is 'When it was read.';

create view recs.checks as
select
    release_id,
    suite,
    check_name,
    is_passed,
    detail
from nextstay_state.checks;

comment on view recs.checks is 'One row per run and check.';
comment on column recs.checks.release_id is 'The run, which may have failed.';
comment on column recs.checks.suite is 'dbt, marts, release or gate.';
comment on column recs.checks.check_name is 'What was expected.';
comment on column recs.checks.is_passed is 'It held.';
comment on column recs.checks.detail is 'How many rows failed, and the first few.';

create view recs.model_metrics as
select
    model_metrics.release_id,
    model_metrics.model,
    model_metrics.metric,
    model_metrics.value,
    runs.started_at,
    runs.status
from nextstay_state.model_metrics
inner join nextstay_state.runs using (release_id)
where runs.status in ('published', 'held', 'experiment');

comment on view recs.model_metrics is 'One row per release, model and figure. They outlast their release.';
comment on column recs.model_metrics.release_id is 'The release that was measured.';
comment on column recs.model_metrics.model is 'The name of its MLflow run.';
comment on column recs.model_metrics.metric is 'Such as ndcg_destination; _low and _high bound a 95% interval.';
comment on column recs.model_metrics.value is 'The figure.';
comment on column recs.model_metrics.started_at is 'When the run began.';
comment on column recs.model_metrics.status is 'published, held or experiment.';

create view recs.steps as
select
    release_id,
    step,
    status,
    message,
    started_at,
    seconds
from nextstay_state.steps;

comment on view recs.steps is 'One row per run and step.';
comment on column recs.steps.release_id is 'The run, which may have failed.';
comment on column recs.steps.step is 'The Airflow task.';
comment on column recs.steps.status is 'running, done, skipped or failed.';
comment on column recs.steps.message is 'What it did, or why it did not.';
comment on column recs.steps.started_at is 'When it began.';
comment on column recs.steps.seconds is 'How long it took.';
