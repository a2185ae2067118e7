-- name: aspects
select aspect from recs.hotel_aspects
group by aspect
order by sum(mentions) desc, aspect asc;
