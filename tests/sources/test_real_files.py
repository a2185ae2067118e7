"""Real exports, against the figures of an independent reader."""

import pytest

from nextstay.sources.inspection import inspect_paths
from nextstay.sources.options import Options

KEYS = ("reviews", "hotels", "guests", "rejected", "scale", "mean_rating", "first_day", "last_day")
FIGURES = {
    "exports/booking-515k.csv": (249, 3, 0, 0, [2.5, 10], 8.329, "2015-08-04", "2017-08-03"),
    "exports/datafiniti.csv": (274, 29, 0, 9, [1, 5], 3.943, "2006-10-01", "2016-11-03"),
    "exports/booking-scrape-one-hotel.csv": (241, 1, 0, 0, [1, 10], 8.087, "2023-03-01", "2026-04-01"),
    "exports/booking-workbook.xlsx": (227, 13, 0, 0, [1, 10], 7.560, None, None),
    "exports/google-maps-apify.csv": (177, 16, 153, 0, [1, 5], 4.317, "2024-11-12", "2026-06-06"),
    "exports/inside-airbnb/reviews.csv.gz": (212, 12, 196, 0, None, None, "2015-03-21", "2023-09-20"),
    "exports/inside-airbnb/listings.csv": (0, 14, 0, 0, None, None, None, None),
    "exports/tripadvisor-las-vegas.csv": (288, 12, 0, 1, [1, 5], 4.059, None, None),
    "exports/booking-extranet.csv": (12, 1, 0, 0, [1, 10], 6.917, "2026-05-30", "2026-09-28"),
    "li/offering.txt": (0, 4_333, 0, 0, None, None, None, None),
    "wang-json": (36, 1, 36, 0, [1, 5], 2.972, "2008-03-03", "2012-03-29"),
}


@pytest.mark.parametrize("name", FIGURES)
def test_each_file_gives_its_figures(real_data, name):
    hotel = "Unnamed" if "one-hotel" in name or "extranet" in name else None
    report = inspect_paths([real_data / name], Options(hotel=hotel)).as_json()
    report["mean_rating"] = report["mean_rating"] and round(report["mean_rating"], 3)
    assert tuple(report[key] for key in KEYS) == FIGURES[name]
