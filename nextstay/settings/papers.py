"""The [papers] table."""

from nextstay.settings.section import Section


class PapersSettings(Section):
    pass
