-- name: find
with known as (
    select
        source,
        guest_key
    from nextstay_raw.reviews
    union all
    select
        source,
        guest_key
    from nextstay_raw.bookings
    union all
    select
        source,
        guest_key
    from nextstay_raw.guests
    union all
    select
        source,
        guest_key
    from nextstay_raw.rejects
)

select source || ':' || guest_key as guest_id from known
where %(name)s in (guest_key, source || ':' || guest_key)
union
-- Releases outlive a source that was taken back.
select guest_id from nextstay_releases.guests
where %(name)s in (guest_key, guest_id)
union
select given.guest_id
from nextstay_raw.sources
cross join lateral (values (%(name)s), (source || ':' || %(name)s)) as given (guest_id)
where md5(given.guest_id)::uuid in (select tombstones.hash from nextstay_raw.tombstones)
order by guest_id;

-- name: gather
create temporary table erased_bookings on commit drop as
select
    record_id,
    record_hash,
    booking_key
from nextstay_raw.bookings
where source = %(source)s and (guest_key = %(guest_key)s or guest_key is null and booking_key in (
    select own.booking_key from nextstay_raw.bookings as own
    where own.source = %(source)s and own.guest_key = %(guest_key)s
));

create temporary table erased_reviews on commit drop as
with signed as (
    select
        *,
        octet_length(nextstay_raw.full_text(title, text, liked, disliked)) >= %(telling_bytes)s as has_telling_text
    from nextstay_raw.reviews
    where source = %(source)s and (
        guest_key = %(guest_key)s
        or guest_key is null and booking_key in (select erased_bookings.booking_key from erased_bookings)
    )
),

wordings as (
    select
        record_id,
        source,
        guest_key,
        hotel_key,
        unnest(array[wording_hash, body_hash]) as hash
    from nextstay_raw.reviews
),

-- Other versions, and copies without the name or on another site. Another guest's own review is not a copy.
found as (
    select
        record_id,
        has_telling_text
    from signed
    union
    select
        versions.record_id,
        false
    from signed
    inner join nextstay_raw.reviews as versions using (source, review_key)
    where versions.guest_key is null
    union
    select
        copies.record_id,
        signed.has_telling_text
    from signed
    cross join lateral (values (signed.wording_hash), (signed.body_hash)) as own (hash)
    inner join wordings as copies on own.hash = copies.hash
    where
        signed.has_telling_text
        and (copies.source != signed.source or copies.guest_key is null and copies.hotel_key = signed.hotel_key)
)

select
    record_id,
    reviews.record_hash,
    reviews.text_hash,
    md5(reviews.source || ':review:' || reviews.hotel_key || ':' || reviews.review_key)::uuid as id_hash,
    case when found.has_telling_text then array[reviews.wording_hash, reviews.body_hash] end as wordings
from found
inner join nextstay_raw.reviews using (record_id);

-- A record that names no guest is theirs if their key is a word in it, or their booking's is a field.
create temporary table erased_rejects on commit drop as
select record_hash from nextstay_raw.rejects
where source = %(source)s and (guest_key = %(guest_key)s or guest_key is null and (
    record ~ %(key_as_word)s or string_to_array(record, ' | ') && array(select booking_key from erased_bookings)
));

create temporary table erased_guest on commit drop as
select
    release_id,
    guest
from nextstay_releases.guests
where guest_id = %(guest_id)s;

create temporary table erased_stays on commit drop as
select
    release_id,
    stay,
    review_id,
    text_hash
from nextstay_releases.stays
where
    (release_id, guest) in (select release_id, guest from erased_guest)
    or record_id in (select erased_reviews.record_id from erased_reviews);

create temporary table erased_review_ids on commit drop as
select review_id from erased_stays;

-- A text that someone else also wrote, such as "Great", stays analysed.
create temporary table erased_texts on commit drop as
select text_hash from erased_reviews
union
select text_hash from erased_stays
except
select text_hash from nextstay_raw.reviews
where record_id not in (select erased_reviews.record_id from erased_reviews);

analyze erased_reviews, erased_guest, erased_stays, erased_review_ids, erased_texts;

-- name: gather_from_dbt
insert into erased_review_ids
select review_id from nextstay_intermediate.int_reviews__latest
where record_id in (select erased_reviews.record_id from erased_reviews);

-- name: delete_stays
delete from {table} where (release_id, stay) in (select release_id, stay from erased_stays);

-- name: delete_guest
delete from {table} where (release_id, guest) in (select release_id, guest from erased_guest);

-- name: delete_texts
delete from {table} where text_hash in (select erased_texts.text_hash from erased_texts);

-- name: delete_reviews
delete from {table} where review_id in (select erased_review_ids.review_id from erased_review_ids);

-- name: delete_guest_id
delete from {table} where guest_id = %(guest_id)s;

-- name: delete_raw
update nextstay_state.checks set detail = 'The rows were erased.' where strpos(detail, %(guest_id)s) > 0;

delete from nextstay_raw.reviews where record_id in (select erased_reviews.record_id from erased_reviews);
delete from nextstay_raw.bookings where record_id in (select erased_bookings.record_id from erased_bookings);
delete from nextstay_raw.guests where source = %(source)s and guest_key = %(guest_key)s;
delete from nextstay_raw.rejects where record_hash in (select erased_rejects.record_hash from erased_rejects);

insert into nextstay_raw.tombstones
select md5(%(guest_id)s)::uuid
union
select record_hash from erased_rejects
union
select record_hash from erased_reviews
union
select id_hash from erased_reviews where id_hash is not null
union
-- A stock phrase that others also wrote does not mark a record as the guest's.
select own.hash from erased_reviews cross join unnest(wordings) as own (hash)
where
    own.hash is not null and not exists (
        select from nextstay_raw.reviews where reviews.wording_hash = own.hash
    )
union
select record_hash from erased_bookings
union
select md5(%(source)s || ':booking:' || booking_key)::uuid from erased_bookings where booking_key is not null
on conflict do nothing;

select
    (select count(distinct erased_reviews.record_id) from erased_reviews) as reviews,
    (select count(*) from erased_bookings) as bookings;
