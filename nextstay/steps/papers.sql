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

-- name: withdrawn
select hotel_ids.hotel
from nextstay_state.withdrawals
inner join nextstay_releases.hotel_ids on withdrawals.hotel_id = hotel_ids.hotel_id
where hotel_ids.release_id = %(release_id)s;
