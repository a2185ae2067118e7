"""The files in a path, a folder or an archive, one at a time. Nothing is unpacked under its own name."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader, TextIOWrapper
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import chardet

from nextstay.sources import limits
from nextstay.sources.records import Unreadable
from nextstay.sources.values.text import storable

_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, RuntimeError)
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1", "cp1250"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_IN_MEMORY_BYTES = 64 << 20
_BLOCK_BYTES = 1 << 20


@dataclass
class Allowance:
    """What one file on disk may still unpack to."""

    name: str
    total_bytes: int
    used_bytes: int = 0
    members: int = 0

    def spend(self, size: int) -> None:
        self.used_bytes += size
        if self.used_bytes > self.total_bytes:
            raise Unreadable(
                f"{self.name}: it unpacks to more than {limits.EXPANSION} times its size. "
                "If you trust it, unpack it or save it as CSV, and add that."
            )

    def count_member(self) -> None:
        self.members += 1
        if self.members > limits.ARCHIVE_MEMBERS:
            raise Unreadable(f"{self.name}: it holds more than {limits.ARCHIVE_MEMBERS:,} files. Split it.")


@dataclass
class File:
    """Valid until the next file is asked for."""

    name: str
    stream: IO[bytes]
    allowance: Allowance
    is_among_others: bool

    @property
    def base_name(self) -> str:
        return PurePosixPath(self.name).name.lower()

    def head(self, size: int = 512) -> bytes:
        self.stream.seek(0)
        start = self.stream.read(size)
        self.stream.seek(0)
        return start

    def text(self, encoding: str | None) -> TextIOWrapper:
        """The text, with every kind of line end as a line feed."""
        start = self.head(_IN_MEMORY_BYTES)
        encoding = (
            encoding
            or chardet.detect(
                start, max_bytes=_IN_MEMORY_BYTES, include_encodings=_ENCODINGS, prefer_superset=False
            )["encoding"]
        )
        # Only the start was looked at, and a file that starts as ASCII may not end so.
        is_utf8 = encoding in (None, "ascii", "utf-8")
        return TextIOWrapper(self.stream, "utf-8-sig" if is_utf8 else encoding, errors="replace")


def files_in(path: Path) -> Iterator[File]:
    if not path.is_dir() and not path.is_file():
        raise Unreadable(f"{path}: there is no such file or folder.")
    for found in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = storable(found.relative_to(path.parent).as_posix())
        if found == path or (found.is_file() and not is_hidden(found.relative_to(path).as_posix())):
            with _undamaged(name), found.open("rb") as stream:
                total = max(limits.EXPANSION * found.stat().st_size, limits.EXPANSION_FLOOR_BYTES)
                yield from _unpacked(File(name, stream, Allowance(name, total), found != path), 0)


def _unpacked(file: File, depth: int) -> Iterator[File]:
    if depth > limits.ARCHIVE_DEPTH:
        raise Unreadable(
            f"{file.name}: archives are nested more than {limits.ARCHIVE_DEPTH} deep. Unpack it."
        )
    start = file.head()
    decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
    stream: Any = file.stream
    if decompress:
        stream = decompress(stream)
        start = stream.read(512)
        stream.seek(0)
    if start[257:262] == b"ustar":
        yield from _tar_members(file, _SmallReads(stream), depth)
    elif decompress:
        yield from _member(file, None, stream, depth)
    elif start.startswith(b"PK\x03\x04") and not is_office_document(file):
        with zipfile.ZipFile(stream) as archive:
            for info in sorted(archive.infolist(), key=lambda info: info.filename):
                file.allowance.count_member()
                if not info.is_dir() and not is_hidden(info.filename):
                    with archive.open(info) as member:
                        yield from _member(file, info.filename, member, depth)
    else:
        yield file


class _SmallReads(BufferedReader):
    """tarfile reads an entry's header whole, however long the header claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or not 0 <= size <= _BLOCK_BYTES:
            raise tarfile.ReadError
        return super().read(size)


def _tar_members(file: File, stream: IO[bytes], depth: int) -> Iterator[File]:
    """In the order stored, so that a compressed archive is unpacked once and never held whole."""
    with tarfile.open(fileobj=stream, mode="r:") as tar:
        for entry in tar:
            file.allowance.count_member()
            if entry.isfile() and not is_hidden(entry.name) and (member := tar.extractfile(entry)):
                yield from _member(file, entry.name, member, depth)
            else:
                file.allowance.spend(entry.size)
    # tarfile stops before the checksum, which alone shows that the archive was not cut short.
    while padding := stream.read(_BLOCK_BYTES):
        file.allowance.spend(len(padding))


def _member(archive: File, name: str | None, packed: IO[bytes], depth: int) -> Iterator[File]:
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as stream:
        while block := packed.read(_BLOCK_BYTES):
            archive.allowance.spend(len(block))
            stream.write(block)
        full_name = f"{archive.name}/{storable(name)}" if name else archive.name
        member = File(full_name, stream, archive.allowance, bool(name) or archive.is_among_others)
        yield from _unpacked(member, depth + 1)


def is_office_document(file: File) -> bool:
    with zipfile.ZipFile(file.stream) as archive:
        return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def is_hidden(name: str) -> bool:
    """Dot files, and the lock files and resource forks that Office and macOS leave."""
    return any(
        part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts
    )


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged, cut short or encrypted"
        raise Unreadable(f"{name}: cannot be read: {cause}. Check it, or download it again.") from error
