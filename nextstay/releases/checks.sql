-- name: record
delete from nextstay_state.checks where release_id = %(release_id)s and suite = %(suite)s;
insert into nextstay_state.checks (release_id, suite, check_name, is_passed, detail)
select
    %(release_id)s,
    %(suite)s,
    check_name,
    detail is null,
    detail
from unnest(%(names)s::text[], %(details)s::text[]) as given (check_name, detail);
