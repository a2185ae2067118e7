"""Keys for hotels that a file knows only by name, or by a booking."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from nextstay.sources import limits
from nextstay.sources.records import BadRecord, Hotel
from nextstay.sources.values.text import fold, one_line

Whereabouts = tuple[str, ...]


class HotelDirectory:
    """A source's hotels. Namesakes are one hotel unless their address, destination or country differs."""

    def __init__(self, hotels: Iterable[Hotel] = ()) -> None:
        self.booked: Callable[[], Mapping[str, str]] = dict
        """Gives the key of each known booking's hotel."""
        self._keys: set[str] = set()
        self._namesakes: dict[str, dict[str, set[Whereabouts]]] = defaultdict(dict)
        for hotel in hotels:
            self.enter(hotel)

    def enter(self, hotel: Hotel) -> None:
        self._keys.add(hotel.hotel_key)
        if hotel.hotel_name:
            namesakes = self._namesakes[_comparable(hotel.hotel_name)]
            namesakes.setdefault(hotel.hotel_key, set()).add(_whereabouts(hotel))

    def key_for(self, hotel: Hotel) -> str:
        """The key of the hotel of that name and place; for a new one, its name, and its place if needed."""
        name = one_line((hotel.hotel_name or "")[: limits.NAME_CHARS])
        if not name:
            raise BadRecord("no hotel is named")
        here = _whereabouts(hotel)
        namesakes = self._namesakes[_comparable(name)]
        keys = [key for key, seen in namesakes.items() if here in seen] or [
            key for key, seen in namesakes.items() if all(_agree(here, there) for there in seen)
        ]
        if len(keys) > 1:
            raise BadRecord("several hotels have this name; give the hotel's id, address or destination")
        if keys:
            return keys[0]
        parts = (hotel.destination, hotel.country, hotel.address)
        key = name
        for part in filter(None, parts):
            if key in self._keys:
                key = f"{key}, {one_line(part)}"
        return key


def _comparable(text: str) -> str:
    text = one_line(text[: limits.NAME_CHARS]) or ""
    return fold(text) or text


def _whereabouts(hotel: Hotel) -> Whereabouts:
    # "Barcelona" is the same destination as "Barcelona, Catalonia", so the region is a part of its own.
    town, _, region = (hotel.destination or "").partition(",")
    return tuple(_comparable(part or "") for part in (town, region, hotel.country, hotel.address))


def _agree(here: Whereabouts, there: Whereabouts) -> bool:
    return all(not mine or not theirs or mine == theirs for mine, theirs in zip(here, there, strict=True))
