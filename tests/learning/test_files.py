"""A player's file: where it plays, what it warns of, and what is refused."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import balance
from balance import inputs
from balance.engine.playing import Engine
from tests.conftest import EXAMPLES
from tests.learning.conftest import DOORS

pytestmark = pytest.mark.xdist_group("learning")

FORMAT_1 = Path(__file__).parent.parent / "data" / "players" / "pig.player"


def by_the_manual(path, seen):
    """Pig's choice, by the format as `docs/learning.md` gives it."""
    arrays = {name: each.astype(np.int64) for name, each in load_file(path).items()}
    about = json.loads(bytes(arrays["about"].tolist()))
    total, start = arrays["inputs"][0].copy(), 1
    for each in about["seen"]:
        low, high, shift = each["low"], each["high"], each["shift"]
        value = min(max(seen[each["source"]], low), high)
        total += arrays["inputs"][start + (value >> shift) - (low >> shift)]
        start += (high >> shift) - (low >> shift) + 1
    wide = ((total + 2) >> 2).clip(0, 4070)
    narrow = ((wide @ arrays["middle"][:64] + 256 * arrays["middle"][64] + 512) >> 10).clip(0, 4070)
    return int(np.argmax(arrays["outputs"][1:3] @ narrow))


def test_a_file_of_format_1_plays_as_its_numbers_say():

    scenario = inputs.read_baseline(EXAMPLES / "pig.py", strategy=FORMAT_1).scenario
    engine, choices = Engine(scenario), []
    for index in range(5):
        for event in engine.replay(0, index).events:
            if event.name == "begin_turn":
                round = event.values[2]
            elif event.name == "decide":
                _, seat, choice = event.values
                seen = {"round": round, "seat": seat, "state.at_stake": event.state.at_stake}
                seen |= {f"state.score.@{n}": event.state.score[(seat + n) % 2] for n in (0, 1)}
                assert choice == by_the_manual(FORMAT_1, seen)
                choices.append(choice)
    assert 0 < sum(choices) < len(choices)


def test_it_sits_in_any_seat_and_beats_holding_at_20(cli):
    shutil.copy(FORMAT_1, "my pig.PLAYER")
    met = cli("tournament pig.py --player 'my pig.PLAYER' --player hold -n 20k --json").json
    assert met["matrix_ci"][0][1][0] > 0.52 and not met["warnings"]
    seats = cli("compare pig.py --variant \"strategy.2='my pig.PLAYER'\" -n 20k --json").json
    assert seats["variants"][1]["verdict"] == "stronger"


def test_mistakes_are_made_at_random(doors_player):
    path, result = doors_player
    played = balance.simulate(DOORS, strategy=f"{path}:mistakes=0.5", games=20_000)
    at_random = sum((most + 1) ** 2 for most in range(10)) / 1000
    assert played.win_rate == pytest.approx((result.win_rate + at_random) / 2, abs=0.015)


def test_other_rules_bring_a_warning_but_other_comments_do_not(doors_player, tmp_path):
    def warnings(old="", new="", **options):
        (tmp_path / "doors.py").write_text(DOORS.read_text().replace(old, new))
        own = {"strategy": doors_player[0], "games": 10, "no_compile": True}
        found = balance.simulate(tmp_path / "doors.py", **own, **options).warnings
        return [each for each in found if not each.startswith("Too few games")]

    assert warnings(settings={"seconds_per_turn": 5}) == []
    assert warnings("    first = ", "    # a coin\n\n    first = ") == []
    assert "other rules (won_by 'most' → 'least')" in warnings(settings={"won_by": "least"})[0]
    assert "code has changed" in warnings("setup, 10)", "setup, 12)")[0]
    assert "went by state.lamp, which the game no longer has" in warnings("lamp", "torch")[1]


def test_a_saved_run_goes_on_only_with_the_same_player(doors_player, tmp_path):
    mine = shutil.copy(doors_player[0], tmp_path / "mine.player")
    options = {"strategy": mine, "out": tmp_path / "run"}
    balance.simulate(DOORS, games=5000, **options)
    whole = balance.simulate(DOORS, games=10_000, **options)
    assert whole.wins == balance.simulate(DOORS, games=10_000, strategy=mine).wins
    balance.learn(DOORS, games=200, save=mine, force=True)
    with pytest.raises(balance.InputError, match="another learned player"):
        balance.simulate(DOORS, games=15_000, **options)
    Path(mine).unlink()
    assert balance.load(tmp_path / "run").wins == whole.wins


def test_a_file_for_another_game_is_refused():
    with pytest.raises(balance.InputError, match="learned to play 'pig', not 'doors'"):
        balance.simulate(DOORS, strategy=FORMAT_1)


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-1],
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: b"\x80\x04cos\nsystem\n.",
        *(lambda content, at=at: flipped(content, at) for at in (3, 30, 5000, -50, -700)),
    ],
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    (tmp_path / "x.player").write_bytes(damage(FORMAT_1.read_bytes()))
    with pytest.raises(balance.InputError, match=r"x\.player is damaged"):
        balance.simulate(EXAMPLES / "pig.py", strategy=tmp_path / "x.player")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda about: about.update(format=2), "Install a later version"),
        (lambda about: about["seen"][0].update(high=10**6), "is damaged"),
        (lambda about: about["seen"][0].update(shift=-1), "is damaged"),
        (lambda about: about["traits"].update(roll_again=[]), "is damaged"),
        (lambda about: about["base"].update(name="gone"), "no longer has"),
    ],
)
def test_a_right_checksum_does_not_excuse_the_rest(edit, message, tmp_path):
    arrays = load_file(FORMAT_1)
    about = json.loads(arrays["about"].tobytes())
    edit(about)
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    parts = b"".join(arrays[each].tobytes() for each in ("about", "inputs", "middle", "outputs"))
    arrays["checksum"] = np.frombuffer(hashlib.sha256(parts).digest(), np.uint8)
    save_file(arrays, tmp_path / "x.player")
    with pytest.raises(balance.InputError, match=message):
        balance.simulate(EXAMPLES / "pig.py", strategy=tmp_path / "x.player")
