"""The [text] table."""

from nextstay.settings.section import Section


class TextSettings(Section):
    pass
