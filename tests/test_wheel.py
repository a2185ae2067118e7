import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_carries_every_file_and_finds_its_data_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    for folder in ("nextstay", "models_ml", "dags", "dbt_project", "expectations"):
        installed = site if (site / folder).exists() else site / "nextstay" / "bundled"
        files = [file for file in (ROOT / folder).rglob("*.*") if "__pycache__" not in file.parts]
        assert [file for file in files if not (installed / file.relative_to(ROOT)).exists()] == []

    script = "from nextstay.environment import bundled; print(bundled('dbt_project'))"
    found = subprocess.run(
        [sys.executable, "-c", script], cwd=site, capture_output=True, text=True, check=True
    )
    assert Path(found.stdout.strip()) == site / "nextstay" / "bundled" / "dbt_project"
