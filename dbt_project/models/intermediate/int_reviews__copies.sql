with reviews as (
    select * from {{ ref('int_reviews__latest') }}
    where wording_hash is not null
),

repeated as (
    select
        hotel_id,
        wording_hash
    from reviews
    group by hotel_id, wording_hash
    having count(*) > 1
),

candidates as (
    select
        reviews.*,
        -- A named guest's copy is kept, since it teaches more; else the one that came first.
        row_number() over (order by reviews.guest_id is null, reviews.is_unidentified, reviews.first_record_id)
            as precedence,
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

compared as (
    select
        review_id,
        source,
        is_unidentified,
        has_telling_text,
        first_value(source) over (partition by hotel_id, wording_hash order by precedence) as first_source,
        row_number() over (
            partition by hotel_id, wording_hash, source, reviewed_on, round(rating), occurrence
            order by precedence
        ) > 1 as is_repeated
    from candidates
)

select review_id from compared
where (is_unidentified and is_repeated) or (has_telling_text and source != first_source)
