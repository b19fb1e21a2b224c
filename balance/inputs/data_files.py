"""The data among the files that a user's code has opened."""

import contextlib
import functools
import hashlib
import os
import site
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from balance.files import Cache

_PACKAGE = Path(__file__).parent.parent
_OF_THE_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib")


def data_files(opened: Iterable[Path]) -> list[Path]:
    """All but code, and what libraries read for themselves. Some may not exist."""
    real = sorted({Path(os.path.realpath(path)) for path in opened})
    return [path for path in real if path.suffix != ".py" and not is_installed(path)]


def is_installed(path: Path) -> bool:
    """Whether a file belongs to Python, a library, the system or our cache, and not the user."""
    others = [*_installed(), Path(os.path.realpath(Cache("").folder))]
    return any(map(Path(os.path.realpath(path)).is_relative_to, others))


def data_digests(opened: Iterable[Path]) -> list[str]:
    """Of what those files hold, wherever they are kept."""
    digests = []
    for path in filter(os.path.isfile, data_files(opened)):
        with contextlib.suppress(OSError), path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest()[:32])
    return digests


@functools.cache
def _installed() -> list[Path]:
    folders = [sysconfig.get_path(each) for each in ("stdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), str(_PACKAGE), *_OF_THE_SYSTEM]
    return [Path(os.path.realpath(folder)) for folder in folders]
