-- A release is a set of rows with one release_id in plain tables. Publishing moves a one-row pointer.
-- Within a release, `hotel`, `guest` and `stay` are numbers from 0, the row numbers that the models use.
-- Pruning empties every table here by release_id, and erasure by `guest` and `stay`: keep to those names.

create table nextstay_state.facts (
    fact text primary key,
    content jsonb not null,
    updated_at timestamptz not null default now()
);

-- Outside the releases, so that a withdrawal acts at once and survives a rollback.
create table nextstay_state.withdrawals (
    hotel_id text primary key,
    withdrawn_at timestamptz not null default now()
);

-- One row per run, kept after its rows are pruned.
create table nextstay_state.runs (
    release_id integer generated always as identity primary key,
    status text not null default 'building' check (
        status in ('building', 'failed', 'held', 'experiment', 'published')
    ),
    reason text,  -- why it failed or is held
    run_name text,
    airflow_run_id text not null,
    mlflow_run_id text,
    mlflow_experiment_id text,
    runner text not null check (runner in ('process', 'own scheduler', 'outside scheduler')),
    settings jsonb not null,
    models text[] not null,
    is_for_publishing boolean not null,
    last_load_id integer,
    as_of date,
    backtest_day date,
    criteria text[] not null default '{}',  -- the names of the elements of stays.criteria
    started_at timestamptz not null default now(),
    seen_at timestamptz not null default now(),
    published_at timestamptz,
    replaced_release_id integer,  -- where a rollback leads
    is_pruned boolean not null default false,  -- it can no longer be published
    is_cleared boolean not null default false  -- and its rows are gone
);

create unique index on nextstay_state.runs (status) where status = 'building';

create table nextstay_state.steps (
    release_id integer not null references nextstay_state.runs on delete cascade,
    step text not null,
    status text not null check (status in ('running', 'done', 'skipped', 'failed')),
    message text,
    started_at timestamptz not null default now(),
    seconds real,
    primary key (release_id, step)
);

create table nextstay_state.checks (
    release_id integer not null references nextstay_state.runs on delete cascade,
    suite text not null,
    check_name text not null,
    is_passed boolean not null,
    detail text
);

create table nextstay_state.model_metrics (
    release_id integer not null references nextstay_state.runs on delete cascade,
    model text not null,
    metric text not null,
    value double precision not null,
    primary key (release_id, model, metric)
);

create table nextstay_state.pointer (
    is_only_row boolean primary key default true check (is_only_row),
    release_id integer references nextstay_state.runs
);

insert into nextstay_state.pointer default values;

create table nextstay_releases.hotels (
    release_id integer not null,
    hotel integer not null,
    hotel_id text not null,
    hotel_key text not null,  -- the catalogue's key where the hotel has one, else its own source's
    hotel_name text not null,
    destination text,
    destination_number integer not null,  -- -1 where unknown
    country text,
    address text,
    latitude double precision,
    longitude double precision,
    hotel_class double precision,
    price double precision,
    review_count integer not null,
    mean_rating double precision,
    is_listed boolean not null,
    primary key (release_id, hotel)
);

create index on nextstay_releases.hotels (release_id, destination_number);

-- Every id that a hotel answers to: its own and its aliases.
create table nextstay_releases.hotel_ids (
    release_id integer not null,
    hotel_id text not null,
    hotel integer not null,
    primary key (release_id, hotel_id)
);

create unique index on nextstay_releases.hotels (release_id, hotel_id);
create index on nextstay_releases.hotels (release_id, hotel_key);

create table nextstay_releases.guests (
    release_id integer not null,
    guest integer not null,
    guest_id text collate "C" not null,
    guest_key text collate "C" not null,
    review_count integer not null,
    country text,
    age double precision,
    gender text,
    primary key (release_id, guest)
);

create unique index on nextstay_releases.guests (release_id, guest_id);
create index on nextstay_releases.guests (release_id, guest_key);

create table nextstay_releases.stays (
    release_id integer not null,
    stay integer not null,
    guest integer,  -- null if anonymous
    hotel integer not null,
    booked_on date,
    reviewed_on date,
    record_id bigint,  -- the review's row in nextstay_raw.reviews, which holds its text
    text_hash uuid,
    rating double precision,
    original_rating double precision,
    is_booked boolean not null,
    source text not null,
    review_id text collate "C",  -- null if not reviewed
    trip_type text,
    criteria real[],
    primary key (release_id, stay)
);

create index on nextstay_releases.stays (release_id, guest) where guest is not null;
create index on nextstay_releases.stays (release_id, hotel);
create index on nextstay_releases.stays (release_id, review_id);

create table nextstay_releases.review_polarities (
    release_id integer not null,
    stay integer not null,
    language text,
    polarity real,
    primary key (release_id, stay)
);

create table nextstay_releases.hotel_keywords (
    release_id integer not null,
    hotel integer not null,
    keywords text[] not null,
    primary key (release_id, hotel)
);

create table nextstay_releases.guest_keywords (
    release_id integer not null,
    guest integer not null,
    keywords text[] not null,
    primary key (release_id, guest)
);

create table nextstay_releases.guest_clusters (
    release_id integer not null,
    guest integer not null,
    cluster integer not null,
    primary key (release_id, guest)
);

create table nextstay_releases.hotel_tiers (
    release_id integer not null,
    hotel integer not null,
    value_tier text not null,
    primary key (release_id, hotel)
);

-- The current release's hotels that are withdrawn under any of their ids.
create view nextstay_releases.withdrawn_hotels as
select distinct
    hotel_ids.release_id,
    hotel_ids.hotel
from nextstay_state.withdrawals
inner join nextstay_releases.hotel_ids on withdrawals.hotel_id = hotel_ids.hotel_id
where hotel_ids.release_id = (select pointer.release_id from nextstay_state.pointer);
