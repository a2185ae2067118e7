-- name: described
select
    model_id,
    fitted_release_id,
    last_day,
    learnt,
    aspects,
    topic_words,
    term_words,
    dimensions
from nextstay_releases.text_versions
inner join nextstay_state.text_models using (model_id)
where release_id = %(release_id)s;

-- name: content
select content from nextstay_state.text_models where model_id = %(model_id)s;

-- name: prune
delete from nextstay_state.text_models
where model_id not in (select text_versions.model_id from nextstay_releases.text_versions);

delete from nextstay_state.text_analyses
where
    model_id not in (select text_models.model_id from nextstay_state.text_models)
    or text_hash in (
        select text_analyses.text_hash from nextstay_state.text_analyses
        except
        select reviews.text_hash from nextstay_raw.reviews
    );
