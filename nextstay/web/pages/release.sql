-- name: releases
select * from recs.releases
order by release_id desc;

-- name: metrics
-- This release and the nightly ones before it. Other experiments would bend the lines.
select * from recs.model_metrics
where
    metric = any(%(metrics)s)
    and value <> 'NaN'
    and %(release_id)s - release_id between 0 and %(most)s
    and (status <> 'experiment' or release_id = %(release_id)s);

-- name: checks
select * from recs.checks
where release_id = %(release_id)s
order by is_passed, suite, check_name;

-- name: steps
select * from recs.steps
where release_id = %(release_id)s
order by started_at;

-- name: sources
select * from recs.sources
order by review_count desc, source asc;

-- name: rejects
select
    source,
    reason,
    count(*) as records,
    min(place) as example
from recs.rejects
group by source, reason
order by records desc, source asc, reason asc
limit 20;

-- name: flags
select
    hotel_id,
    hotels.hotel_name,
    flags.kind,
    count(*) as reviews,
    min(flags.reviewed_on) as first_day,
    max(flags.reviewed_on) as last_day
from recs.flags
inner join recs.hotels using (hotel_id)
group by hotel_id, hotels.hotel_name, flags.kind
order by reviews desc, hotel_id asc
limit 20;

-- name: doubtful_matches
select * from recs.doubtful_matches
order by similarity desc, hotel_id asc
limit 20;
