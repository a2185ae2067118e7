with reviews as not materialized (
    select
        *,
        -- A named guest's copy is kept, since it teaches more; else the one that came first.
        array[(guest_id is null)::integer, is_unidentified::integer, first_record_id] as precedence
    from {{ ref('int_reviews__latest') }}
    where wording_hash is not null
),

repeated as (
    select
        hotel_id,
        wording_hash
    from reviews
    group by hotel_id, wording_hash
    having count(*) > 1 and bool_or(is_unidentified)
),

candidates as (
    select
        reviews.*,
        -- Short texts in one load are different people's, and pair off with those of another load.
        case
            when reviews.has_telling_text then 1
            else row_number() over (
                partition by hotel_id, wording_hash, reviews.reviewed_on, round(reviews.rating), reviews.load_id
                order by reviews.first_record_id
            )
        end as occurrence
    from reviews
    inner join repeated using (hotel_id, wording_hash)
),

within_sources as (
    select
        review_id,
        is_unidentified and row_number() over (
            partition by hotel_id, wording_hash, source, reviewed_on, round(rating), occurrence
            order by precedence
        ) > 1 as is_copy
    from candidates
),

shared_hotels as (
    select hotel_id from reviews
    group by hotel_id
    having min(source) != max(source)
),

across_sources as (
    select
        reviews.review_id,
        reviews.source != first_value(reviews.source) over (
            partition by hotel_id, wordings.hash order by reviews.precedence
        ) as is_copy
    from reviews
    inner join shared_hotels using (hotel_id)
    cross join lateral (values (reviews.wording_hash), (reviews.body_hash)) as wordings (hash)
    where reviews.has_telling_text and wordings.hash is not null
)

select review_id from within_sources
where is_copy
union
select review_id from across_sources
where is_copy
