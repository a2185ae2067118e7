select
    stay,
    polarity
from nextstay_releases.review_polarities
where release_id = %(release_id)s
