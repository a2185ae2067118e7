-- name: polarities
delete from nextstay_releases.review_polarities where release_id = %(release_id)s;

insert into nextstay_releases.review_polarities (release_id, stay, language, polarity)
select
    stays.release_id,
    stays.stay,
    text_analyses.language,
    text_analyses.polarity
from nextstay_releases.stays
inner join nextstay_state.text_analyses using (text_hash)
where stays.release_id = %(release_id)s and text_analyses.model_id = %(model_id)s
order by stays.stay;

analyze nextstay_releases.review_polarities (release_id, stay);
analyze nextstay_releases.text_versions;
