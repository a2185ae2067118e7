"""A hotel: what guests say of it against its destination, how that has moved, and its like."""

from typing import Any

from nextstay.database import Queries
from nextstay.web.charts import chart
from nextstay.web.recs import Snapshot

SQL = Queries(__file__)
MONTHS_SHOWN = 48


def gather(now: Snapshot, hotel_id: str) -> dict[str, Any]:
    hotel = now.hotel(hotel_id)
    keys = {"hotel_id": hotel["hotel_id"], "destination": hotel["destination"]}
    months = {
        12 * row["month"].year + row["month"].month: row
        for row in now.rows(SQL["months"], most=MONTHS_SHOWN, **keys)
    }
    names = {step: f"{row['month']:%b %Y}" for step, row in months.items()}

    def trend(title: str, column: str, *levels: float) -> Any:
        return chart(names, {title: {step: row[column] for step, row in months.items()}}, levels)

    return {
        "hotel": hotel,
        "aspects": now.rows(SQL["aspects"], **keys),
        "months": list(months.values()),
        "trend": trend("Mean rating", "mean_rating", 1, 2, 3, 4, 5)
        or trend("Tone of the reviews", "polarity", -1, 0, 1),
        "similar": now.similar_hotels(hotel["hotel_id"]),
        "reviews": now.rows(SQL["reviews"], **keys),
    }
