-- name: failed_release_checks
select check_name from nextstay_state.checks
where release_id = %(release_id)s and suite = 'release' and not is_passed
order by check_name;

-- name: sizes
select
    count(review_id) as reviews,
    count(*) as stays,
    (select count(*) from nextstay_releases.hotels where hotels.release_id = %(release_id)s) as hotels,
    (select count(*) from nextstay_releases.guests where guests.release_id = %(release_id)s) as guests
from nextstay_releases.stays
where release_id = %(release_id)s;

-- name: figures
with by_model as (
    select
        model,
        jsonb_object_agg(metric, value) as figures
    from nextstay_state.model_metrics
    where release_id = %(release_id)s
    group by model
)

select coalesce(jsonb_object_agg(model, figures), '{}') from by_model;
