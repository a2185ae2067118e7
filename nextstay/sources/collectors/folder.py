"""A watched folder: each new or changed file is read as `nextstay add` would read it."""

import hashlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nextstay.settings.collectors import FolderCollector
from nextstay.sources.batch import Reading
from nextstay.sources.collectors.collection import Collection, SourceFault, Unfinished, for_a_collector
from nextstay.sources.files import is_hidden
from nextstay.sources.reading import NOT_DATA, read
from nextstay.sources.records import Unreadable
from nextstay.sources.values.text import storable

STILL_ARRIVING = (".crdownload", ".filepart", ".part", ".partial", ".tmp")


def collect(settings: FolderCollector, collection: Collection) -> int:
    folder = collection.home / Path(settings.path).expanduser()
    if not folder.is_dir():
        raise SourceFault(f"there is no folder {folder}")
    subjects = []
    # Oldest first, so that the newest version of a review wins.
    for file in sorted(_data_files(folder), key=lambda file: (file.stat().st_mtime_ns, file)):
        subject, state = f"file {storable(str(file.relative_to(folder)))}", file.stat()
        subjects.append(subject)
        version = [state.st_size, state.st_mtime_ns]
        is_settled = abs(time.time() - state.st_mtime) >= settings.settle_seconds
        if not is_settled or collection.notes.get(subject, {}).get("version") == version:
            continue
        if time.monotonic() > collection.deadline:
            raise Unfinished
        try:
            _add(file, settings, collection, subject, version)
        except Unreadable as refusal:
            collection.faults.append(for_a_collector(refusal))
        except OSError as error:
            collection.faults.append(f"{subject.removeprefix('file ')} cannot be read: {error.strerror}")
    return sum(collection.notes[subject]["records"] for subject in subjects if subject in collection.notes)


def _add(
    file: Path, settings: FolderCollector, collection: Collection, subject: str, version: list[int]
) -> None:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    # A file that was only touched, or moved with its time, must not undo what newer ones said.
    for known, note in collection.notes.items():
        if (
            known.startswith("file ")
            and note["digest"] == digest
            and (known == subject or note["version"] == version)
        ):
            collection.add([], {subject: note | {"version": version}})
            return
    options = settings.options()
    notes: dict[str, Any] = {}
    readings = _on_known_scales(read(file, options, collection.directory()), collection.notes, notes)
    with collection.guarded(readings, options, file.name, notes) as load:
        notes[subject] = {"version": version, "digest": digest, "records": load.read}


def _data_files(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        is_data = not is_hidden(file.relative_to(folder).as_posix()) and not NOT_DATA.search(
            file.name.lower()
        )
        if is_data and file.is_file() and file.suffix.lower() not in STILL_ARRIVING:
            yield file


def _on_known_scales(
    readings: Iterator[Reading], known: dict[str, Any], learnt: dict[str, Any]
) -> Iterator[Reading]:
    """One bad day's ratings out of 10 look like ratings out of 5, so each layout's scale is remembered."""
    for reading in readings:
        if reading.scale:
            layout = f"scale of {sorted(reading.columns.values())}"
            learnt[layout] = known.get(layout, str(reading.scale))
            if learnt[layout] != str(reading.scale):
                raise Unreadable(
                    f"{reading.name}: its ratings seem to run {reading.scale}, but earlier files with "
                    f'these columns ran {learnt[layout]}. Set the collector\'s scale, as in scale = "1-10".'
                )
        yield reading
