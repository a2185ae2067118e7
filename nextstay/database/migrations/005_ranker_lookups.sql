-- From ids and names to a release's numbers. Every function from here on is stable, so one call sees one release.

create type nextstay_releases.profile as (
    vector real[], destination_vector real[], seeds integer[], seed_weights real[], odds real[]  -- noqa: LT01
);

create function nextstay_releases.refuse(argument text, problem text, way_out text) returns integer
language plpgsql stable as $$
begin
    raise invalid_parameter_value using message = problem, hint = way_out, column = argument;
end
$$;

create function nextstay_releases.current_release() returns integer
language plpgsql stable as $$
begin
    return coalesce(
        (select release_id from nextstay_state.pointer),
        nextstay_releases.refuse('', 'There is no release yet.', 'Publish one with `nextstay run`.')
    );
end
$$;

-- -1, the stranger, for a guest who is null, unknown, erased or without a stay.
create function nextstay_releases.guest_number(release integer, id text) returns integer
language plpgsql stable as $$
begin
    return coalesce((
        select guest
        from nextstay_releases.guests
        where
            release_id = release and guest_id = id
            and exists (select from nextstay_releases.stays where release_id = release and stays.guest = guests.guest)
    ), -1);
end
$$;

create function nextstay_releases.hotel_number(release integer, id text) returns integer
language plpgsql stable strict as $$
begin
    return coalesce(
        (select hotel from nextstay_releases.hotel_ids where release_id = release and hotel_id = id),
        nextstay_releases.refuse('hotel_id', format('There is no hotel %L.', left(id, 100)), 'See recs.hotels.')
    );
end
$$;

-- From ids or keys. Those that the release does not know are passed over: a site may be newer than its last run.
create function nextstay_releases.hotel_numbers(release integer, ids text[]) returns integer[]
language plpgsql stable as $$
begin
    return array(
        select hotel from nextstay_releases.hotel_ids where release_id = release and hotel_id = any(ids)
        union
        select hotel from nextstay_releases.hotels where release_id = release and hotel_key = any(ids)
    );
end
$$;

create function nextstay_releases.destination_number(release integer, given text) returns integer
language plpgsql stable strict as $$
declare
    wanted text := nextstay_releases.plain(left(given, 200));
    matches integer[];
    names text;
begin
    select array_agg(destination), string_agg(name, '; ' order by name) into matches, names
    from (
        select destination, name, rank() over (order by name = given desc, plain_name = wanted desc) as closeness
        from nextstay_releases.ranker_destinations
        where release_id = release and (name = given or wanted in (plain_name, plain_town))
    ) as found
    where closeness = 1;
    if cardinality(matches) = 1 then
        return matches[1];
    elsif cardinality(matches) > 1 then
        return nextstay_releases.refuse(
            'destination', format('%L could be any of: %s.', given, names), 'Give the full name.'
        );
    end if;
    -- Nearest by shared pairs of letters, which needs no extension.
    select string_agg(name, '; ') into names
    from (
        select name
        from nextstay_releases.ranker_destinations
        where release_id = release and name is not null
        order by (
            select sum((strpos(' ' || plain_name, pair) > 0)::integer + (strpos(' ' || plain_town, pair) > 0)::integer)
            from generate_series(1, length(wanted)) as place, substr(' ' || wanted, place, 2) as pair
        ) desc, length(plain_town), name
        limit 3
    ) as nearest;
    return nextstay_releases.refuse(
        'destination',
        format('There is no destination %L.', left(given, 100)) || coalesce(' The nearest are: ' || names || '.', ''),
        'recs.hotels lists every destination.'
    );
end
$$;
