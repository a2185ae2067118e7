select
    reviews.review_id,
    given.key as criterion,
    {{ on_five_point_scale('given.value::double precision') }} as rating,
    given.value::double precision as original_rating
from {{ ref('reviews') }} as reviews
inner join {{ ref('stg_raw__reviews') }} as records on reviews.record_id = records.record_id
cross join lateral jsonb_each(records.criteria) as given
where jsonb_typeof(given.value) = 'number'
