-- name: notes
select
    subject,
    note
from nextstay_state.collector_notes
where collector = %(collector)s and settings_hash = %(settings_hash)s;

-- name: save_notes
delete from nextstay_state.collector_notes
where collector = %(collector)s and settings_hash <> %(settings_hash)s;

insert into nextstay_state.collector_notes (collector, settings_hash, source, subject, note)
select
    %(collector)s,
    %(settings_hash)s,
    %(source)s,
    notes.key,
    notes.value
from jsonb_each(%(notes)s) as notes
on conflict (collector, settings_hash, subject) do update set note = excluded.note;

-- name: conclude
update nextstay_raw.loads set status = %(status)s, message = %(message)s
where load_id = %(load_id)s;

-- name: take_turn
insert into nextstay_state.host_turns as turns (host, taken_at)
values (%(host)s, clock_timestamp())
on conflict (host) do update
    set taken_at = greatest(clock_timestamp(), turns.taken_at + make_interval(secs => %(interval)s))
returning greatest(0, extract(epoch from taken_at - clock_timestamp()))::double precision as seconds;
