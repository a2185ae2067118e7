"""Finding the machine's own Postgres programs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from nextstay.errors import NextstayError
from nextstay.home import Home

OLDEST_VERSION = 14
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
INSTALL_LINE = "brew install postgresql@17" if sys.platform == "darwin" else "sudo apt-get install postgresql"


def find(home: Home, version: int | None = None) -> Path:
    """The folder of the newest server, or of the given major version. Installs one if conda can."""
    found = _installed(home)
    if not (version in found if version else found):
        _install(home, version)
        found = _installed(home)
    return found[version or max(found)]


def _installed(home: Home) -> dict[int, Path]:
    folders = [folder for pattern in USUAL_FOLDERS for folder in Path("/").glob(pattern)]
    if on_path := shutil.which("initdb"):
        folders.append(Path(on_path).resolve().parent)
    folders.append(home.path / "postgres-programs" / "bin")
    versions = {_major(folder): folder for folder in folders if os.access(folder / "postgres", os.X_OK)}
    return {version: folder for version, folder in versions.items() if version >= OLDEST_VERSION}


def _major(folder: Path) -> int:
    banner = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True).stdout
    return int(match[0]) if (match := re.search(r"\d+", banner)) else 0


def _install(home: Home, version: int | None) -> None:
    wanted = (
        f"Postgres {version}, which made this home," if version else f"Postgres {OLDEST_VERSION} or later"
    )
    way_out = f"Install it with `{INSTALL_LINE}`, or set NEXTSTAY_DATABASE_URL to a database of your own."
    conda = shutil.which("micromamba") or shutil.which("conda")
    if not conda:
        raise NextstayError(f"{wanted} is not installed. {way_out}")
    print(f"Installing Postgres from conda-forge into {home.path} ...", file=sys.stderr)
    package = f"postgresql={version}" if version else "postgresql"
    target = home.path / "postgres-programs"
    done = subprocess.run(
        [conda, "create", "-qy", "-p", target, "--override-channels", "-c", "conda-forge", package],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise NextstayError(f"{wanted} could not be had from conda-forge: {done.stderr[-300:]}\n{way_out}")
