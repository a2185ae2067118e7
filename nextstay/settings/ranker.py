"""The [ranker] table."""

from nextstay.settings.section import Section


class RankerSettings(Section):
    pass
