"""A release's hotels, guests and stays, as the models take them."""

from datetime import date

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from models_ml.history import History
from nextstay.database import Database, Queries

SQL = Queries(__file__)


def read_history(database: Database, release_id: int, criteria: list[str], taken_on: date) -> History:
    hotels = database.frame(SQL["hotels"], release_id=release_id)
    guests = database.frame(SQL["guests"], release_id=release_id).set_index("guest")
    table = database.table(SQL["stays"], release_id=release_id)
    stays = table.drop_columns("criteria").to_pandas(date_as_object=False).set_index("stay").rename_axis(None)
    stays["source"] = pd.factorize(stays["source"], sort=True)[0]
    # An erased guest leaves a gap in the numbers, which an empty row fills.
    guests = guests.reindex(range(guests.index.max() + 1 if len(guests) else 0)).rename_axis(None)
    ratings = np.full((len(stays), len(criteria)), np.nan)
    has_criteria = table["criteria"].is_valid().to_numpy()
    given = pc.list_flatten(table["criteria"]).to_numpy()
    ratings[has_criteria] = given.reshape(has_criteria.sum(), len(criteria))
    return History(hotels, guests, stays, pd.DataFrame(ratings, stays.index, criteria), taken_on=taken_on)
