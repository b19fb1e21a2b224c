"""A seed's games change only with a version: the engine's, a game's or a strategy's.

A saved run is resumed on the word of those versions, so these tests hold them to it: one game of
each, in words, which shows a change legibly, and a digest of some games under every strategy. They
do not say that the rules are right; `tests/reference` does. If a change was meant, raise the
version and run `python -m tests.test_transcripts`, which records nothing under an old one.
"""

import hashlib
import json
from pathlib import Path

import pytest

import balance
from balance.engine import ENGINE_VERSION
from balance.games import built_in
from tests import lottery

FOLDER = Path(__file__).parent / "data" / "transcripts"
DIGESTS = FOLDER / "digests.json"
GAMES = ("zombies", "dungeon")
PIG = str(Path(__file__).parent / "data" / "saved" / "resumable" / "pig.py")
CASES = {
    "pig": (PIG, {"strategy": "hold:mistakes=0.2,random"}),
    "lottery": (lottery.game, {}),
    **{
        f"{game} {each.side} {each.name}": (game, {"settings": {key: each.name}})
        for game in GAMES
        for each in built_in(game).strategies
        for key in [built_in(game).sides.get(each.side, "strategy")]
    },
    "dungeon players perfect": ("dungeon", {"strategy": "perfect", "settings": {"last_level": 1}}),
}


def versions(result):
    found = result.to_dict()["versions"]
    return f"engine {ENGINE_VERSION}, rules {found['rules']}, strategies {found['strategies']}"


def transcript(game):
    told = balance.replay(game, seed=1, index=0).to_dict()
    lines = [versions(balance.simulate(game, games=1))]
    for turn in told["story"]:
        lines += [turn["heading"], *(f"  {event}" for event in turn["events"])]
    return "\n".join([*lines, told["ending"], ""])


def digest(case):
    """The case with its versions, and a digest of how each of its games ended, and when."""
    game, options = CASES[case]
    result = balance.simulate(game, games=500, seed=1, **options)
    endings = result.table[["outcome", "turns"]].to_csv(lineterminator="\n")
    return f"{case}: {versions(result)}", hashlib.sha256(endings.encode()).hexdigest()[:16]


@pytest.mark.parametrize("game", GAMES)
def test_a_seeds_game_is_what_it_was(game):
    assert transcript(game) == (FOLDER / f"{game}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES)
def test_the_same_versions_play_the_same_games(case):
    name, found = digest(case)
    assert found == json.loads(DIGESTS.read_bytes()).get(name)


def record():
    known = json.loads(DIGESTS.read_bytes())
    for name, found in map(digest, CASES):
        if known.setdefault(name, found) != found:
            raise SystemExit(f"These games have changed, so raise a version: {name}")
    DIGESTS.write_text(json.dumps(known, indent=1) + "\n", encoding="utf-8", newline="\n")
    for game in GAMES:
        (FOLDER / f"{game}.txt").write_text(transcript(game), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record()
