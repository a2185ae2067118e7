-- From the rating model's odds to the figures that readers see.

-- The mean of a value for each number of stars, under a guest's and a hotel's odds.
create function nextstay_releases.expectation(guest real[], hotel real[], by_stars real[]) returns real
language plpgsql immutable strict parallel safe as $$
declare
    skipped integer := case when guest[1] = 0 then 5 else 0 end;
    odds double precision;
    total double precision := 0;
    weighted double precision := 0;
begin
    for stars in 1..5 loop
        odds := guest[skipped + stars]::double precision * hotel[skipped + stars];
        total := total + odds;
        weighted := weighted + odds * by_stars[stars];
    end loop;
    return weighted / total;
end
$$;

create function nextstay_releases.expected_rating(guest real[], hotel real[]) returns real
language sql immutable parallel safe
return nextstay_releases.expectation(guest, hotel, '{1, 2, 3, 4, 5}');

create function nextstay_releases.confidence(guest real[], hotel real[]) returns real
language sql immutable parallel safe
return nextstay_releases.expectation(guest, hotel, array[0, 0, 0, hotel[11], 1]);
