"""One seeded game of each, kept in words, so that a change to a rule shows as a legible diff.

These do not say that the rules are right; `tests/reference` does. They say that a seed's games have
changed. If that was meant, raise the game's or the strategy's `version`, and run
`python -m tests.test_transcripts`.
"""

from pathlib import Path

import pytest

import balance

FOLDER = Path(__file__).parent / "data" / "transcripts"
GAMES = ("zombies", "dungeon")


def transcript(game):
    versions = balance.simulate(game, games=1).to_dict()["versions"]
    told = balance.replay(game, seed=1, index=0).to_dict()
    lines = [f"rules {versions['rules']}, strategies {versions['strategies']}"]
    for turn in told["story"]:
        lines += [turn["heading"], *(f"  {event}" for event in turn["events"])]
    return "\n".join([*lines, told["ending"], ""])


@pytest.mark.parametrize("game", GAMES)
def test_a_seeds_game_is_what_it_was(game):
    assert transcript(game) == (FOLDER / f"{game}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in GAMES:
        (FOLDER / f"{name}.txt").write_text(transcript(name), encoding="utf-8", newline="\n")
