-- Where each collector got to, and which hotels of different sources are, or may be, one.

-- What a collector knows of each file, page, property or query: validators, cursors, counts.
-- It goes with its source, so a source that was removed is collected afresh.
create table nextstay_state.collector_notes (
    collector text not null,
    settings_hash text not null,  -- notes taken under other settings do not apply
    subject text not null,
    source text not null references nextstay_raw.sources on delete cascade,
    note jsonb not null,
    primary key (collector, settings_hash, subject)
);

-- Collectors on any machine take turns here, so that the rate limit holds for a host and not for a task.
create table nextstay_state.host_turns (
    host text primary key,
    taken_at timestamptz not null
);

create table nextstay_state.hotel_pairs (
    hotel_id text not null,
    other_hotel_id text not null,
    description text not null,
    other_description text not null,
    similarity real not null,
    distance_km real,
    doubt text,  -- null if they were merged
    primary key (hotel_id, other_hotel_id)
);

create view recs.doubtful_matches as
select
    hotel_id,
    other_hotel_id,
    description,
    other_description,
    similarity,
    distance_km,
    doubt
from nextstay_state.hotel_pairs
where doubt is not null;

comment on view recs.doubtful_matches is
'One row per pair of hotels that may be one, and that the latest run left apart. Settle it in hotel_matches.csv.';
comment on column recs.doubtful_matches.hotel_id is 'The older hotel, whose id would stay.';
comment on column recs.doubtful_matches.other_hotel_id is 'The newer hotel, from another source.';
comment on column recs.doubtful_matches.description is 'The older hotel''s name, address and destination.';
comment on column recs.doubtful_matches.other_description is 'The newer hotel''s name, address and destination.';
comment on column recs.doubtful_matches.similarity is 'How alike the names are, from 0 to 1.';
comment on column recs.doubtful_matches.distance_km is 'How far apart they are, where both have coordinates.';
comment on column recs.doubtful_matches.doubt is 'Why they were not merged.';
