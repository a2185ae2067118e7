-- name: sources
select coalesce(array_agg(distinct source), '{}') from nextstay_marts.hotel_ids;

-- name: criteria
select array(select distinct criterion from nextstay_marts.criteria_ratings order by criterion);

-- name: copy_hotels_and_guests
delete from nextstay_releases.hotels where release_id = {release_id};
delete from nextstay_releases.hotel_ids where release_id = {release_id};
delete from nextstay_releases.guests where release_id = {release_id};

with rated as (
    select
        hotel_id,
        count(*) as review_count,
        avg(rating::numeric) as mean_rating
    from nextstay_marts.reviews
    group by hotel_id
),

booked as (
    select distinct source from nextstay_marts.stays
    where is_booked and booked_on is not null
),

-- A hotel that several sources know goes by the key of the user's own: the one with the bookings.
keys as (
    select distinct on (hotel_id)
        hotel_id,
        hotel_key,
        coalesce(source = {catalogue}, true) as is_listed
    from nextstay_marts.hotel_ids
    order by
        hotel_id asc, source = {catalogue} desc, source in (select booked.source from booked) desc,
        source = 'own' desc, source = split_part(hotel_id, ':', 1) desc, is_keyed_by_name asc,
        given_hotel_id = hotel_id desc, given_hotel_id asc
)

insert into nextstay_releases.hotels (
    release_id, hotel, hotel_id, hotel_key, hotel_name, destination, destination_number, country, address,
    latitude, longitude, hotel_class, price, review_count, mean_rating, is_listed
)
select
    {release_id},
    row_number() over (order by hotel_id) - 1,
    hotel_id,
    keys.hotel_key,
    hotels.hotel_name,
    hotels.destination,
    case when hotels.destination is null then 0 else dense_rank() over (order by hotels.destination) end - 1,
    hotels.country,
    hotels.address,
    hotels.latitude,
    hotels.longitude,
    hotels.hotel_class,
    hotels.price,
    coalesce(rated.review_count, 0),
    rated.mean_rating,
    keys.is_listed
from nextstay_marts.hotels
inner join keys using (hotel_id)
left join rated using (hotel_id)
order by hotel_id;

insert into nextstay_releases.hotel_ids (release_id, hotel_id, hotel)
select
    {release_id},
    given_hotel_id,
    dense_rank() over (order by hotel_id) - 1
from nextstay_marts.hotel_ids;

insert into nextstay_releases.guests (release_id, guest, guest_id, guest_key, review_count, country, age, gender)
select
    {release_id},
    row_number() over (order by guest_id) - 1,
    guest_id,
    guest_key,
    review_count,
    country,
    age,
    gender
from nextstay_marts.guests;

analyze nextstay_releases.hotels, nextstay_releases.hotel_ids, nextstay_releases.guests;

-- name: copy_stays
delete from nextstay_releases.stays where release_id = {release_id};

-- The numbers are worked out again from the marts, so that this can run beside the other copy.
with guest_numbers as (
    select
        guest_id,
        row_number() over (order by guest_id) - 1 as guest
    from nextstay_marts.guests
),

hotel_numbers as (
    select
        hotel_id,
        row_number() over (order by hotel_id) - 1 as hotel
    from nextstay_marts.hotels
),

criteria as (
    select
        review_id,
        array[{criteria_ratings}]::real[] as ratings
    from nextstay_marts.criteria_ratings
    group by review_id
)

insert into nextstay_releases.stays (
    release_id, stay, guest, hotel, booked_on, reviewed_on, record_id, text_hash, rating, original_rating,
    is_booked, source, review_id, trip_type, criteria
)
select
    {release_id},
    -- By day, so that later stays do not renumber earlier ones.
    row_number() over (
        order by
            coalesce(stays.booked_on, reviews.reviewed_on), hotel_numbers.hotel, guest_numbers.guest,
            stays.review_id, stays.source, stays.trip_type
    ) - 1,
    guest_numbers.guest,
    hotel_numbers.hotel,
    stays.booked_on,
    reviews.reviewed_on,
    reviews.record_id,
    reviews.text_hash,
    reviews.rating,
    reviews.original_rating,
    stays.is_booked,
    stays.source,
    stays.review_id,
    stays.trip_type,
    criteria.ratings
from nextstay_marts.stays
inner join hotel_numbers on stays.hotel_id = hotel_numbers.hotel_id
left join guest_numbers on stays.guest_id = guest_numbers.guest_id
left join nextstay_marts.reviews on stays.review_id = reviews.review_id
left join criteria on stays.review_id = criteria.review_id;

update nextstay_state.runs set criteria = {criteria}::text[] where release_id = {release_id};

analyze nextstay_releases.stays;

-- name: set_days
update nextstay_state.runs set as_of = %(as_of)s, backtest_day = %(day)s where release_id = %(release_id)s;
