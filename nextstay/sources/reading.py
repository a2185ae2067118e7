"""From a path to records: each file's format, then its layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from nextstay.sources.batch import Reading
from nextstay.sources.directory import HotelDirectory
from nextstay.sources.files import File, files_in
from nextstay.sources.formats.delimited import read_delimited
from nextstay.sources.formats.json_text import read_json
from nextstay.sources.formats.rows import Row
from nextstay.sources.layouts import li, wang_rows, wang_text
from nextstay.sources.layouts.layout import plain_cells
from nextstay.sources.options import Options
from nextstay.sources.records import Hotel, NothingRecognised, Record, Unreadable
from nextstay.sources.tables import read_table

LAYOUTS = (wang_rows.PRICES, wang_rows.JSON_EDITION, li.HOTELS, li.REVIEWS)

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[][{]|.*\n\{"\w+":)')
"""How JSON opens. JSON lines may have a title above them."""

NOT_DATA = re.compile(
    r"^(read.?me|licen[cs]e|changelog|thumbs\.db|desktop\.ini)"
    r"|\.(md|rst|pdf|docx?|pptx?|html?|png|jpe?g|gif|svg|py|ipynb|sh|sql|log|toml|ya?ml|geojson|crc)$"
)


def read_together(
    paths: Sequence[Path], options: Options, directory: HotelDirectory
) -> Iterator[tuple[Path, Iterator[Reading]]]:
    """Each path's readings. Tables that only name their hotels come last, after any that give the ids."""
    waiting: dict[Path, set[str]] = {}

    def unless_waiting(path: Path) -> Iterator[Reading]:
        for reading in read(path, options, directory):
            is_alone = len(paths) == 1 and reading.name == path.name
            if reading.needs_catalogue and not is_alone:
                waiting.setdefault(path, set()).add(reading.name)
            else:
                yield reading

    for path in paths:
        yield path, unless_waiting(path)
    # They are read again, as a folder of them could not all be held.
    for path, names in waiting.items():
        yield path, (reading for reading in read(path, options, directory) if reading.name in names)


def read(path: Path, options: Options, directory: HotelDirectory | None = None) -> Iterator[Reading]:
    """A reading of each file or sheet. Go through its records before asking for the next."""
    directory = directory or HotelDirectory()
    for file in files_in(path):
        if file.is_among_others and NOT_DATA.search(file.base_name):
            yield Reading(file.name, None, notes=[f"{file.name}: passed over, as it is not data."])
            continue
        passed_over: list[NothingRecognised] = []
        is_understood = file.is_among_others and not re.search(r"\.(csv|tsv|xlsx?|parquet)\b", file.base_name)
        for reading in _readings(file, options, directory):
            if isinstance(reading, NothingRecognised):
                passed_over.append(reading)
            else:
                is_understood = is_understood or reading.layout is not None
                yield reading
        if passed_over and not is_understood:
            raise passed_over[0]
        for cause in passed_over:
            yield Reading(file.name, None, notes=[f"Passed over {cause}"])


def _readings(
    file: File, options: Options, directory: HotelDirectory
) -> Iterator[Reading | NothingRecognised]:
    start = file.head()
    # Both libraries are slow to import, and most files need neither.
    if start.startswith(b"PK\x03\x04"):
        from nextstay.sources.formats.workbook import read_workbook

        for name, rows in read_workbook(file):
            yield _read_rows(name, rows, options, directory)
    elif start.startswith(b"PAR1"):
        from nextstay.sources.formats.parquet import read_parquet

        yield _read_rows(file.name, read_parquet(file), options, directory)
    elif start.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(f"{file.name}: it is an old or encrypted workbook. Save it as xlsx or CSV.")
    else:
        text = file.text(options.encoding)
        opening = text.read(4096)
        text.seek(0)
        if wang_text.fits(file.base_name, opening):
            yield _placed(wang_text.read(file.name, text), options)
        elif _JSON.match(opening) or re.search(r"\.(nd)?jsonl?\b", file.base_name):
            for name, rows in read_json(file.name, text):
                yield _read_rows(name, rows, options, directory)
        elif opening.count("\ufffd") + opening.count("\0") > len(opening) / 4:
            yield NothingRecognised(f"{file.name}: it is not text. Add CSV, xlsx, JSON or Parquet files.")
        else:
            yield _read_rows(file.name, read_delimited(file.name, text), options, directory)


def _read_rows(
    name: str, rows: Iterator[Row], options: Options, directory: HotelDirectory
) -> Reading | NothingRecognised:
    try:
        top = list(islice(rows, 10))
        rows = chain(top, rows)
        for layout in LAYOUTS:
            if any(layout.fits(plain_cells(row.cells)) for row in top):
                return _placed(layout.read(name, rows), options)
        return read_table(name, rows, options, directory)
    except NothingRecognised as cause:
        return cause


def _placed(reading: Reading, options: Options) -> Reading:
    """Of the options for tables, a fixed layout has use only for the destination."""

    def with_destination(record: Record) -> Record:
        if isinstance(record, Hotel) and not record.destination:
            record.destination = options.destination
        return record

    if options.hotel or options.scale or options.columns:
        reading.notes.append(f"--hotel, --scale and --column do not apply to {reading.layout}.")
    return (
        replace(reading, records=map(with_destination, reading.records)) if options.destination else reading
    )
