-- name: reusable
select
    model_id,
    fitted_release_id,
    note
from nextstay_state.text_models
where
    recipe = %(recipe)s
    and model_id in (select text_versions.model_id from nextstay_releases.text_versions)
    -- Without a backtest or without dates, there is no future to keep out and no day to move on.
    and coalesce(last_day < %(day)s::date, true)
    and coalesce(%(day)s::date - coalesce(backtest_day, last_day) < %(stale_days)s, true)
    and %(known)s <= %(most_growth)s * known
    and %(least_left)s * learnt <= (
        select count(*)
        from nextstay_state.text_analyses
        where
            text_analyses.model_id = text_models.model_id
            and text_analyses.is_learnt
            and text_analyses.text_hash in (
                select stays.text_hash from nextstay_releases.stays where stays.release_id = %(release_id)s
            )
    )
order by model_id desc
limit 1;

-- name: store
insert into nextstay_state.text_models (
    fitted_release_id, recipe, backtest_day, last_day, known, learnt, note, aspects, topic_words, term_words,
    dimensions, content
)
values (
    %(release_id)s, %(recipe)s, %(day)s, %(last_day)s, %(known)s, %(learnt)s, %(note)s, %(aspects)s,
    %(topic_words)s, %(term_words)s, %(dimensions)s, %(content)s
)
returning model_id;

-- name: use
insert into nextstay_releases.text_versions (release_id, model_id)
values (%(release_id)s, %(model_id)s)
on conflict (release_id) do update set model_id = excluded.model_id;
