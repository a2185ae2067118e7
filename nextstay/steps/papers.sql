-- name: clusters
select
    guest,
    cluster
from nextstay_releases.guest_clusters
where release_id = %(release_id)s;

-- name: backtest_clusters
select
    guest,
    cluster
from nextstay_releases.backtest_clusters
where release_id = %(release_id)s;
