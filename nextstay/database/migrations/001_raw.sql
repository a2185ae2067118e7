-- What the sources gave, under one set of field names. Rows are only ever appended, or erased on request.
-- A record's hash makes adding it twice harmless; its id says which of two versions came later.

create table nextstay_raw.sources (
    source text primary key,
    created_at timestamptz not null default now()
);

create table nextstay_raw.loads (
    load_id integer generated always as identity primary key,
    source text not null references nextstay_raw.sources on delete cascade,
    origin text not null,  -- a file's name, or a collector's
    loaded_at timestamptz not null default now(),
    status text not null default 'ok' check (status in ('ok', 'shrunk', 'failed')),
    message text,
    records_read integer not null default 0,
    records_added integer not null default 0,
    records_rejected integer not null default 0
);

create table nextstay_raw.reviews (
    record_id bigint generated always as identity primary key,
    record_hash uuid not null unique,
    load_id integer not null,
    source text not null,
    review_key text,
    hotel_key text not null,
    guest_key text,  -- null unless the source can tell one person from another
    booking_key text,
    reviewed_on date,
    rating double precision,  -- on the source's scale, as are the criteria
    scale_low double precision,
    scale_high double precision,
    criteria jsonb,
    trip_type text,
    is_stub boolean not null default false,  -- the source cut the text off
    title text,
    text text,
    liked text,
    disliked text,
    text_hash uuid,  -- md5 of the four texts, kept apart; null without text
    wording_hash uuid  -- md5 of its lower-cased letters and digits, which copies of a review share
);

create table nextstay_raw.bookings (
    record_id bigint generated always as identity primary key,
    record_hash uuid not null unique,
    load_id integer not null,
    source text not null,
    booking_key text,
    hotel_key text not null,
    guest_key text,
    stayed_on date,
    status text,
    trip_type text
);

create table nextstay_raw.hotels (
    record_id bigint generated always as identity primary key,
    record_hash uuid not null unique,
    load_id integer not null,
    source text not null,
    hotel_key text not null,
    hotel_name text,
    destination text,
    country text,
    address text,
    latitude double precision,
    longitude double precision,
    hotel_class double precision,
    price double precision,
    is_keyed_by_name boolean generated always as (
        coalesce(starts_with(hotel_key || ', ', hotel_name || ', '), false)
    ) stored
);

create index on nextstay_raw.hotels (source, hotel_key);

create table nextstay_raw.guests (
    record_id bigint generated always as identity primary key,
    record_hash uuid not null unique,
    load_id integer not null,
    source text not null,
    guest_key text not null,
    country text,
    age double precision,
    gender text
);

create table nextstay_raw.rejects (
    record_hash uuid primary key,
    load_id integer not null,
    source text not null,
    place text not null,  -- the file and line, or the address
    reason text not null,  -- readers of recs see it, so it quotes no guest's id or text
    guest_key text,
    record text
);

-- Hotels found to be one. Each alias points straight at the oldest id of its group.
create table nextstay_raw.hotel_aliases (
    alias_id text primary key,
    hotel_id text not null,
    check (alias_id <> hotel_id)
);

-- What is left of guests who were forgotten, so that a source cannot bring them back: md5(guest_id), their
-- records' and long texts' hashes, and md5(source || ':booking:' || booking_key).
create table nextstay_raw.tombstones (
    hash uuid primary key
);

-- The text that is analysed and shown. A quote is a pair of offsets into it.
create function nextstay_raw.full_text(title text, body text, liked text, disliked text) returns text
language sql stable parallel safe
return nullif(concat_ws(E'\n', title, body, liked, disliked), '');
