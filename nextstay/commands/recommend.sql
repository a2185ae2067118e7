-- name: list
select * from recs.recommend(%(guest_id)s, destination => %(destination)s, n => %(n)s);
