"""A watched folder: each new or changed file is read as `nextstay add` would read it."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nextstay.settings.collectors import FolderCollector
from nextstay.sources.batch import Reading
from nextstay.sources.collectors.collection import Collection, SourceFault, Unfinished
from nextstay.sources.files import _is_hidden as is_hidden
from nextstay.sources.reading import _NOT_DATA as NOT_DATA
from nextstay.sources.reading import read
from nextstay.sources.records import Unreadable
from nextstay.sources.values.text import storable

STILL_ARRIVING = (".crdownload", ".filepart", ".part", ".partial", ".tmp")


def collect(settings: FolderCollector, collection: Collection) -> int:
    folder = collection.home / Path(settings.path).expanduser()
    if not folder.is_dir():
        raise SourceFault(f"there is no folder {folder}")
    size = 0
    # Oldest first, so that the newest version of a review wins.
    for file in sorted(_data_files(folder), key=lambda file: (file.stat().st_mtime_ns, file)):
        subject, state = f"file {storable(str(file.relative_to(folder)))}", file.stat()
        note = collection.notes.get(subject, {"version": None, "records": 0})
        version = [state.st_size, state.st_mtime_ns]
        is_settled = abs(time.time() - state.st_mtime) >= settings.settle_seconds
        if note["version"] != version and is_settled:
            if time.monotonic() > collection.deadline:
                raise Unfinished
            notes = {subject: {"version": version, "records": 0}}
            try:
                collection.save(_readings(file, settings, collection, notes, subject), notes)
                note = notes[subject]
            except Unreadable as refusal:
                collection.faults.append(str(refusal))
        size += note["records"]
    return size


def _data_files(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        is_data = not is_hidden(file.relative_to(folder).as_posix()) and not NOT_DATA.search(
            file.name.lower()
        )
        if is_data and file.is_file() and file.suffix.lower() not in STILL_ARRIVING:
            yield file


def _readings(
    file: Path, settings: FolderCollector, collection: Collection, notes: dict[str, Any], subject: str
) -> Iterator[Iterator[Any]]:
    """The file's batches. What is learnt on the way goes into `notes`, which are saved with them."""

    def counted(reading: Reading) -> Iterator[Any]:
        for record in reading:
            notes[subject]["records"] += 1
            yield record

    for reading in read(file, settings.options(), collection.directory()):
        if reading.scale:
            # One bad day's ratings out of 10 look like ratings out of 5.
            layout = f"scale of {sorted(reading.columns.values())}"
            notes[layout] = collection.notes.get(layout, str(reading.scale))
            if notes[layout] != str(reading.scale):
                raise Unreadable(
                    f"{reading.name}: its ratings seem to run {reading.scale}, but earlier files with "
                    f'these columns ran {notes[layout]}. Set the collector\'s scale, as in scale = "1-10".'
                )
        yield counted(reading)
