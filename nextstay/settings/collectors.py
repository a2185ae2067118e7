"""The [collectors.NAME] tables."""

from nextstay.settings.section import Section

Collectors = dict[str, Section]
