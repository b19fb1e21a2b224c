"""`scripts/environment` leaves a working `.venv`, or says what it needs."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the scripts need a POSIX shell")
ROOT = Path(__file__).parent.parent


@pytest.fixture
def place(tmp_path):
    """Where `.venv` goes, in a clone that has only the script and pyproject.toml."""
    clone = tmp_path / "мои игры"
    (clone / "scripts").mkdir(parents=True)
    for name in ("scripts/environment", "pyproject.toml"):
        shutil.copy(ROOT / name, clone / name)
    return clone / ".venv"


def ensure(place, python=sys.executable):
    command = ["bash", "-c", "set -euo pipefail; source scripts/environment; ensure_venv"]
    environment = os.environ | {"PYTHON": os.fspath(python)}
    return subprocess.run(
        command, cwd=place.parent, env=environment, capture_output=True, encoding="utf-8"
    )


def make_without_pip(place):
    venv.create(place, symlinks=True)


def make_too_old(place):
    make_without_pip(place)
    packages = next(place.glob("lib/*/site-packages"))
    (packages / "old.pth").write_text("import sys; sys.version_info = (3, 10, 13)\n")


def make_with_its_python_gone(place):
    make_without_pip(place)
    for link in place.glob("bin/python*"):
        link.unlink()
        link.symlink_to(place / "gone")


@pytest.mark.parametrize("make", [make_too_old, make_with_its_python_gone, make_without_pip])
@pytest.mark.slow
def test_an_unfit_environment_is_mended_and_other_files_in_it_are_kept(place, make):
    make(place)
    (place / "installed-base.toml").touch()
    (place / "notes.txt").touch()
    ran = ensure(place)
    assert ran.returncode == 0, ran.stderr
    check = "import pip, sys; assert sys.version_info >= (3, 11)"
    subprocess.run([place / "bin" / "python", "-c", check], check=True)
    assert (place / "notes.txt").exists()
    assert not (place / "installed-base.toml").exists()

    (place / "installed-base.toml").touch()
    assert ensure(place).stderr == ""
    assert (place / "installed-base.toml").exists()


def test_with_no_fit_python_it_says_which_is_needed_and_deletes_nothing(place, tmp_path):
    make_too_old(place)
    make_too_old(tmp_path / "old")
    ran = ensure(place, tmp_path / "old" / "bin" / "python")
    assert ran.returncode == 1
    assert "needs Python 3.11 or later" in ran.stderr
    assert (place / "bin" / "python").exists()


def test_a_folder_that_is_no_virtual_environment_is_left_alone(place):
    (place / "lib").mkdir(parents=True)
    (place / "lib" / "cards.csv").touch()
    ran = ensure(place)
    assert ran.returncode == 1
    assert "is not a virtual environment" in ran.stderr
    assert [path.name for path in place.rglob("*")] == ["lib", "cards.csv"]


def test_an_environment_elsewhere_is_not_deleted_through_a_link(place, tmp_path):
    make_too_old(tmp_path / "shared")
    place.symlink_to(tmp_path / "shared")
    assert "is a link" in ensure(place).stderr
    assert any(place.glob("lib/*/site-packages/old.pth"))
