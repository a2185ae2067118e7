"""The names and sentences that the made-up data is put together from."""

from typing import NamedTuple


class Kind(NamedTuple):
    suffix: str
    remarks: tuple[str, str, str, str]


KINDS = (
    Kind(
        "Lofts",
        (
            "We came for the nightlife and the rooftop cocktails.",
            "A DJ plays in the lounge at weekends.",
            "Modern design everywhere, with street art and vinyl records.",
            "We went from the rooftop terrace to the galleries and clubs.",
        ),
    ),
    Kind(
        "Suites",
        (
            "I was in town for a conference and two meetings.",
            "I worked at the desk all evening before my flight.",
            "My colleagues and I took the airport shuttle to the office.",
            "This is where my company books for the trade fair.",
        ),
    ),
    Kind(
        "Resort",
        (
            "Our children spent every day at the beach.",
            "We brought two toddlers and borrowed a cot.",
            "The kids went from the playground to the water slide.",
            "It was our family holiday, with sandcastles and ice cream.",
        ),
    ),
    Kind(
        "Manor",
        (
            "We were celebrating our anniversary with champagne.",
            "The historic building has antiques and a library.",
            "We walked through the rose garden and took afternoon tea.",
            "We booked a massage before the opera.",
        ),
    ),
)
TRIP_TYPES = ("friends", "business", "family", "couple")
COUNTRIES = ("Canada", "France", "Germany", "Ireland", "Japan", "Spain")
TOWNS = ("Port Avel", "Marrowby", "San Telmira", "Kestrin", "Lac Orlane", "Valdoro", "Ostmere", "Tirreva")
FIRST_WORDS = (
    "Amber",
    "Birch",
    "Cedar",
    "Coral",
    "Heron",
    "Indigo",
    "Juniper",
    "Linden",
    "Maple",
    "Willow",
    "Wren",
)
SECOND_WORDS = (
    "Bay",
    "Bridge",
    "Court",
    "Field",
    "Gate",
    "Hill",
    "Lane",
    "Park",
    "Quay",
    "Square",
    "Tower",
    "Vale",
)

# By rating, from 1 to 5.
VERDICTS = (
    ("Never again", "A terrible stay", "Avoid this awful place"),
    ("Disappointing", "Not worth it", "A poor choice"),
    ("Good and bad", "Average", "It was okay"),
    ("A good stay", "Would come back", "Very pleasant"),
    ("Wonderful", "Loved every minute", "An excellent stay"),
)

# For each aspect, the complaints and then the praise.
OPINIONS = {
    "rooms": (
        ("The room was cramped and dark.", "Our bed was lumpy and uncomfortable.", "The shower was broken."),
        (
            "The room was spacious and bright.",
            "Our bed was wonderfully comfortable.",
            "The shower was superb.",
        ),
    ),
    "cleanliness": (
        ("The carpet was dirty and stained.", "There was mould and dust.", "Everything felt filthy."),
        (
            "Everything was spotless.",
            "It was beautifully clean and fresh.",
            "Housekeeping kept it immaculate.",
        ),
    ),
    "service": (
        ("The staff were rude.", "Reception ignored our complaint.", "Service was slow and careless."),
        ("The staff were friendly.", "Reception could not have been more helpful.", "Service was excellent."),
    ),
    "location": (
        (
            "The location is poor and far from everything.",
            "The area felt unsafe.",
            "It is a long, dull walk.",
        ),
        ("The location is perfect.", "The neighbourhood is charming.", "It is an easy walk to the centre."),
    ),
    "value": (
        ("It is badly overpriced.", "It was poor value for money.", "The hidden fees made it too expensive."),
        ("It is great value for money.", "The price was a bargain.", "It was well worth the price."),
    ),
    "food": (
        ("Breakfast was cold and stale.", "The restaurant was dreadful.", "The coffee was undrinkable."),
        ("Breakfast was delicious.", "The restaurant was a treat.", "The coffee and pastries were lovely."),
    ),
    "noise": (
        ("Traffic noise kept us awake.", "It was horribly loud at night.", "The thin walls made it noisy."),
        (
            "It was lovely and quiet at night.",
            "It was peaceful and calm.",
            "It was so quiet that we slept well.",
        ),
    ),
    "facilities": (
        ("The wifi kept failing.", "The pool was closed and the gym is shabby.", "Parking was a nightmare."),
        ("The wifi was fast and reliable.", "The pool and gym are fantastic.", "Parking was easy and free."),
    ),
}


def destination(number: int) -> str:
    lap, town = divmod(number, len(TOWNS))
    return f"{TOWNS[town]} {lap + 1}" if lap else TOWNS[town]


def hotel_name(number: int, kind: int) -> str:
    # The two lists' lengths share no factor, so every pair comes up once in a lap.
    lap = number // (len(FIRST_WORDS) * len(SECOND_WORDS))
    first, second = (words[number % len(words)] for words in (FIRST_WORDS, SECOND_WORDS))
    name = f"{first} {second} {KINDS[kind].suffix}"
    return f"{name} {lap + 1}" if lap else name
