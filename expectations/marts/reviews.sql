select
    review_id,
    rating,
    (reviewed_on - current_date)::double precision as days_from_today,
    rating is null = (original_rating is null) as is_scaled
from nextstay_marts.reviews
