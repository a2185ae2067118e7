-- A score's largest parts, as a sentence.

create function nextstay_releases.reason(hotel_claim text, place_claim text, merit text, figures text, boost real)
returns text
language plpgsql immutable parallel safe as $$
declare
    reason text := concat_ws('; ', case when boost > 0 then 'promoted' end, hotel_claim, place_claim, merit, figures);
begin
    return upper(left(reason, 1)) || substr(reason, 2);
end
$$;

-- The same choice of causes as models_ml.ranker.reasons makes for the nightly lists.
create function nextstay_releases.live_reason(
    release integer, who nextstay_releases.profile, target integer, priority_claim text, with_destination boolean
) returns text
language plpgsql stable as $$
begin
    return (
        with leaders as (
            select distinct on (is_of_destination) is_of_destination, claim
            from nextstay_releases.contributions(release, who, target)
            where claim is not null and contribution::real >= 0.1::real
            order by is_of_destination, contribution::real desc, cause
        )
        select nextstay_releases.reason(
            nullif(concat_ws('; ', priority_claim, (select claim from leaders where not is_of_destination)), ''),
            (select claim from leaders where is_of_destination and with_destination),
            merit, figures, boost
        )
        from nextstay_releases.ranker_hotels
        where release_id = release and hotel = target
    );
end
$$;
