-- The ranker, as numbers. A hotel's score for a guest is
--     its lead: guest.vector . hotel.vector, plus the links from the guest's seeds to the hotel,
--     less the logarithm of the sum of exp(lead) over its destination,
--     plus the same two products for its destination, plus its boost.
-- No term is known here by name, so a new one needs no new SQL.

-- A dense cause is elements start + 1 to stop of the vectors. A sparse one has stop = 0: it stands for a hotel or
-- destination that a guest has as a seed, and links to the hotels or destinations in `targets`.
create table nextstay_releases.ranker_causes (
    release_id integer not null,
    cause integer not null,
    factor text not null,
    is_of_destination boolean not null,
    start integer not null,
    stop integer not null,
    targets integer[] not null,
    weights real[] not null,
    about text not null,
    claim text,  -- true whenever the cause adds to a score; null if it is never given as a reason
    primary key (release_id, cause)
);

create index on nextstay_releases.ranker_causes (release_id) where stop > 0;

-- Guest -1 is the stranger. The chances of 1 to 5 stars are in proportion to the guest's odds times the hotel's.
-- Odds have five elements for a stranger and then five for a returning guest; a guest's other five are zero.
-- A hotel has an eleventh: the share of its fours that are 4 or more, and not just under.
create table nextstay_releases.ranker_guests (
    release_id integer not null,
    guest integer not null,
    vector real[] not null,
    destination_vector real[] not null,
    seeds integer[] not null,
    seed_weights real[] not null,
    odds real[] not null,
    primary key (release_id, guest)
);

-- For each hotel, a visitor of whom we know only that they liked it.
create table nextstay_releases.ranker_admirers (
    release_id integer not null,
    hotel integer not null,
    vector real[] not null,
    destination_vector real[] not null,
    seeds integer[] not null,
    seed_weights real[] not null,
    primary key (release_id, hotel)
);

create table nextstay_releases.ranker_hotels (
    release_id integer not null,
    hotel integer not null,
    destination integer not null,
    boost real not null,
    vector real[] not null,
    odds real[],  -- null if nothing at all is rated
    merit text,  -- the claims of the largest terms that are the same for every guest
    figures text not null,
    details text[] not null,  -- figures for the first causes, in their order
    primary key (release_id, hotel)
);

create index on nextstay_releases.ranker_hotels (release_id, destination);

create function nextstay_releases.plain(name text) returns text
language sql immutable parallel safe
return btrim(regexp_replace(
    lower(regexp_replace(normalize(name, nfkd), '[\u0300-\u036f]', '', 'g')), '[[:space:][:punct:]]+', ' ', 'g'
));

-- Hotels with no destination share the last row, which has no name.
create table nextstay_releases.ranker_destinations (
    release_id integer not null,
    destination integer not null,
    name text,
    vector real[] not null,
    plain_name text generated always as (nextstay_releases.plain(name)) stored,
    plain_town text generated always as (nextstay_releases.plain(split_part(name, ',', 1))) stored,
    primary key (release_id, destination)
);

create table nextstay_releases.hotel_strengths (
    release_id integer not null,
    priority text not null,
    hotel integer not null,
    strength real not null,  -- in standard deviations
    claim text,
    primary key (release_id, priority, hotel)
);

-- The arrays run in parallel, best first. A cause of -1 is none.
create table nextstay_releases.ranker_lists (
    release_id integer not null,
    guest integer not null,
    shard integer not null,
    hotels integer[] not null,
    scores real[] not null,
    hotel_causes integer[] not null,
    destination_causes integer[] not null,
    primary key (release_id, guest)
);

create table nextstay_releases.hotel_neighbours (
    release_id integer not null,
    hotel integer not null,
    traits real[] not null,  -- their dot product is the similarity, apart from place
    hotels integer[] not null,
    similarities real[] not null,
    primary key (release_id, hotel)
);

create table nextstay_releases.flags (
    release_id integer not null,
    stay integer not null,
    kind text not null,
    days integer not null,
    reviews integer not null,
    expected real not null,
    weight real not null,
    primary key (release_id, stay)
);

-- A factor model's predicted rating is the dot product of a guest's and a hotel's factors.
create table nextstay_releases.guest_factors (
    release_id integer not null,
    guest integer not null,
    model text not null,
    factors real[] not null,
    primary key (release_id, guest, model)
);

create table nextstay_releases.hotel_factors (
    release_id integer not null,
    model text not null,
    hotel integer not null,
    factors real[] not null,
    primary key (release_id, model, hotel)
);
