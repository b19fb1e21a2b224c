"""Whether a saved run is the one now asked for, so that its games may count towards it.

An identity is a dict of versions and digests: see `StoredJob.identity`. An *unversioned* one was
written before the engine had a version. Its digests of code took in the package's own source, so no
later release can match them: such a run is held to the text of the user's files, and some of its
games are played again.

An unversioned run of a built-in game is *superseded* if the game has gained a measure since, or a
strategy a version. None of its games counts any more: all are played again, and must end as before.
"""

from collections.abc import Mapping
from typing import Any

Identity = Mapping[str, Any]

_DIFFERENCES = {
    "game": "is of the game '{saved}', not '{now}'",
    "command": "was made by {saved}, not {now}",
    "seed": "has the seed {saved}, not {now}",
    "rules_version": "was played under version {saved} of the rules, not {now}",
    "scenarios": "has {saved} scenarios, not {now}",
    "settings": "has other settings",
    "strategies": "was played by other strategies, or with other parameters",
    "strategy_versions": "was played by another version of a strategy",
    "mistakes_versions": "had its mistakes made by another version of the random strategy",
    "pairing": "compares its scenarios with other baselines",
    "chunks": "is cut into other chunks",
    "sources": "was played by other source code for the game or a strategy",
    "engine": "was played by version {saved} of balance's engine, not {now}",
    "measures": "records other measures",
    "kernels": "was played by code that read other values, such as from a data file that has "
    "changed since, or under another version of Python",
    "data": "was played by code that read a data file which has changed since",
    "learned": "was played by another learned player",
    "games": "searched with {saved} games at a time, not {now}",
}
_MAY_MOVE_ON = ("strategy_versions", "mistakes_versions", "measures")


def is_unversioned(saved: Identity) -> bool:
    return isinstance(saved["engine"], str)


def difference(saved: Identity, now: Identity) -> str:
    """How the saved run differs, to follow "it"; empty if it does not."""
    if is_unversioned(saved):
        saved = _migrated(saved, now)
    for key, value in now.items():
        if key == "kernels" and not (value and saved.get(key)):  # plain Python has no digest
            continue
        if saved.get(key) != value:
            return _DIFFERENCES[key].format(saved=saved.get(key), now=value)
    return ""


def is_superseded(saved: Identity, now: Identity) -> bool:
    if not (is_unversioned(saved) and difference(saved, now)):
        return False
    return not difference(saved, {key: now[key] for key in now if key not in _MAY_MOVE_ON})


def _migrated(saved: Identity, now: Identity) -> Identity:
    """Everything was then at version 1."""
    mistakes = dict.fromkeys(now.get("mistakes_versions", ()), 1)
    unknown = {"sources": now["sources"], "kernels": None, "data": now["data"]}
    return {**saved, "engine": 1, "mistakes_versions": mistakes, **unknown}


def file_difference(saved: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    """The same for the text of the user's files, in two of `StoredJob.data`."""
    present = list(map(_text, (now["game"], *now["strategies"])))
    if all(_text(each) in present for each in (saved["game"], *saved["strategies"])):
        return ""
    return _DIFFERENCES["sources"]


def _text(code: Mapping[str, Any]) -> tuple[str, Any]:
    return code["origin"], code.get("sources")
