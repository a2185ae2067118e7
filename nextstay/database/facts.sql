-- name: recall
select content from nextstay_state.facts where fact = %(fact)s;

-- name: remember
insert into nextstay_state.facts (fact, content) values (%(fact)s, %(content)s)
on conflict (fact) do update set content = excluded.content, updated_at = now();
