"""How much a source may hand over at once. docs/files.md says what happens past each limit."""

KEY_CHARS = 500
NAME_CHARS = 2_000
FIELD_CHARS = 2_000_000
RECORD_CHARS = 4_000_000
COLUMNS = 5_000
NESTING = 32
# One JSON value is parsed whole. Arrays and JSON lines are read item by item, at any length.
JSON_VALUE_CHARS = 50_000_000

ARCHIVE_DEPTH = 4
ARCHIVE_MEMBERS = 200_000
# A file may unpack to this many times its size, and always to the floor.
EXPANSION = 100
EXPANSION_FLOOR_BYTES = 100_000_000
