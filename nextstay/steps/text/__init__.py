"""The text steps: `fit`, then `analyse` for each shard, then `summarise`."""

from nextstay.steps.text.analysing import analyse
from nextstay.steps.text.cache import features
from nextstay.steps.text.fitting import fit
from nextstay.steps.text.stored_models import prune
from nextstay.steps.text.summarising import summarise
from nextstay.steps.text.texts import reviews

__all__ = ["analyse", "features", "fit", "prune", "reviews", "summarise"]
