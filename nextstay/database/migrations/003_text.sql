-- Text is analysed once for each version of the text model, and releases share the results.

create table nextstay_state.text_models (
    model_id integer generated always as identity primary key,
    fitted_release_id integer not null,
    recipe text not null,  -- a digest of the settings and code that shaped it
    backtest_day date,  -- it learnt only from before this day
    last_day date,  -- of the newest review that it learnt from
    known integer not null,  -- the texts that it could have learnt from
    learnt integer not null,  -- the distinct ones that it did
    note text not null,  -- where polarity comes from
    aspects text[] not null,  -- the names of the elements of the arrays in text_analyses
    topic_words jsonb not null,
    term_words jsonb not null,
    dimensions integer not null,
    content bytea not null  -- a pickled TextModel
);

-- Weights do not compress, and trying takes a second.
alter table nextstay_state.text_models alter column content set storage external;

-- No foreign key: checking one for every row would double the time of a load.
create table nextstay_state.text_analyses (
    text_hash uuid not null,
    model_id integer not null,
    is_learnt boolean not null,  -- the model was fitted on it, so its polarities are out of fold
    language text,
    polarity real,
    aspect_polarities real[] not null,  -- NaN where an aspect is not mentioned
    quote_starts integer[] not null,  -- in characters of full_text(), from 0
    quote_stops integer[] not null,
    quotabilities bytea not null,
    terms bytea not null,
    topics bytea not null,
    vector bytea not null,
    primary key (text_hash, model_id)
);

create table nextstay_releases.text_versions (
    release_id integer primary key,
    model_id integer not null references nextstay_state.text_models
);

create table nextstay_releases.hotel_aspects (
    release_id integer not null,
    hotel integer not null,
    aspect text not null,
    rating real,
    polarity real,
    mentions integer not null,
    quote_stay integer,
    primary key (release_id, hotel, aspect)
);

create view nextstay_releases.current_text_model as
select
    model_id,
    aspects
from nextstay_releases.text_versions
inner join nextstay_state.text_models using (model_id)
where release_id = (select pointer.release_id from nextstay_state.pointer);

-- One row per stay and aspect that its review mentions, in the current release.
-- The model is read by subqueries: past eight tables, Postgres stops looking for a good order of joins.
create view nextstay_releases.mentions as
select
    stays.stay,
    stays.review_id,
    said.aspect,
    said.polarity,
    (
        select
            substr(
                nextstay_raw.full_text(reviews.title, reviews.text, reviews.liked, reviews.disliked),
                said.quote_start + 1,
                said.quote_stop - said.quote_start
            )
        from nextstay_raw.reviews
        where reviews.record_id = stays.record_id
    ) as quote
from nextstay_releases.stays
inner join nextstay_state.text_analyses using (text_hash)
cross join
    lateral unnest(
        (select current_text_model.aspects from nextstay_releases.current_text_model),
        text_analyses.aspect_polarities,
        text_analyses.quote_starts,
        text_analyses.quote_stops
    ) as said (aspect, polarity, quote_start, quote_stop)
where
    stays.release_id = (select pointer.release_id from nextstay_state.pointer)
    and text_analyses.model_id = (select current_text_model.model_id from nextstay_releases.current_text_model)
    and said.polarity <> 'NaN';

create view recs.review_aspects as
select
    review_id,
    aspect,
    polarity,
    quote
from nextstay_releases.mentions;

comment on view recs.review_aspects is 'One row per English review and aspect that it mentions.';
comment on column recs.review_aspects.review_id is 'The review, as in recs.reviews.';
comment on column recs.review_aspects.aspect is 'Such as rooms, cleanliness or noise, or one from the settings.';
comment on column recs.review_aspects.polarity is 'The mean over the clauses about it, from -1 to 1.';
comment on column recs.review_aspects.quote is 'The review''s most telling sentence about it, as written.';

create view recs.hotel_aspects as
select
    hotels.hotel_id,
    hotels.hotel_key,
    hotel_aspects.aspect,
    hotel_aspects.rating,
    hotel_aspects.polarity,
    hotel_aspects.mentions,
    (
        select mentions.quote
        from nextstay_releases.mentions
        where mentions.stay = hotel_aspects.quote_stay and mentions.aspect = hotel_aspects.aspect
    ) as quote,
    quoted.review_id as quote_review_id
from nextstay_releases.hotel_aspects
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.stays as quoted
    on hotel_aspects.release_id = quoted.release_id and hotel_aspects.quote_stay = quoted.stay
where hotel_aspects.release_id = (select pointer.release_id from nextstay_state.pointer);

comment on view recs.hotel_aspects is 'One row per hotel and aspect that guests have written about or rated.';
comment on column recs.hotel_aspects.hotel_id is 'The hotel, as in recs.hotels.';
comment on column recs.hotel_aspects.hotel_key is 'Your own key for the hotel.';
comment on column recs.hotel_aspects.aspect is 'An aspect of the text, a criterion of the ratings, or both.';
comment on column recs.hotel_aspects.rating is 'The mean sub-rating, from 1 to 5. Null if nobody gave one.';
comment on column recs.hotel_aspects.polarity is
'What reviews say, from -1 to 1. Few mentions shrink it toward the mean of all hotels. Null with none.';
comment on column recs.hotel_aspects.mentions is 'The reviews that mention it.';
comment on column recs.hotel_aspects.quote is 'A guest''s sentence that stands for the general opinion.';
comment on column recs.hotel_aspects.quote_review_id is 'The review that the quote comes from.';

create view recs.hotel_months as
select
    hotels.hotel_id,
    hotels.hotel_key,
    date_trunc('month', stays.reviewed_on::timestamp)::date as month,
    count(*)::integer as review_count,
    avg(stays.rating) as mean_rating,
    avg(review_polarities.polarity)::real as polarity
from nextstay_releases.stays
inner join nextstay_releases.hotels using (release_id, hotel)
left join nextstay_releases.review_polarities using (release_id, stay)
where stays.release_id = (select pointer.release_id from nextstay_state.pointer) and stays.reviewed_on is not null
group by hotels.hotel_id, hotels.hotel_key, date_trunc('month', stays.reviewed_on::timestamp);

comment on view recs.hotel_months is 'One row per hotel and month in which it was reviewed.';
comment on column recs.hotel_months.hotel_id is 'The hotel, as in recs.hotels.';
comment on column recs.hotel_months.hotel_key is 'Your own key for the hotel.';
comment on column recs.hotel_months.month is 'The month''s first day.';
comment on column recs.hotel_months.review_count is 'The reviews written in that month.';
comment on column recs.hotel_months.mean_rating is 'The mean of their overall ratings, from 1 to 5.';
comment on column recs.hotel_months.polarity is 'The mean of their polarities, from -1 to 1.';
