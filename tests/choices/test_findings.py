"""In planted games, the findings are the planted ones and no others."""

import json

import pypdf
import pytest

import balance
from tests.choices import planted

pytestmark = pytest.mark.xdist_group("choices")


def verdicts(result):
    """Of each decision, and of each option that was on offer."""
    found = {each["name"]: each["verdict"] for each in result.decisions}
    for decision in result.decisions:
        own = (each for each in decision["choices"] if each["offered"])
        found |= {f"{decision['name']}.{each['id']}": each["verdict"] for each in own}
    return found


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


@pytest.fixture(scope="module")
def armoury(tmp_path_factory):
    folder = tmp_path_factory.mktemp("choices") / "run"
    return balance.choices(planted.armoury, games=20_000, out=folder), folder


def test_a_dominant_option_and_a_choice_that_does_nothing(armoury):
    result, _ = armoury
    found = verdicts(result)
    assert [found[each] for each in ("tool", "colour", "door")] == [
        "obvious",
        "no difference",
        "always forced",
    ]
    assert [found[f"tool.{each}"] for each in planted.TOOLS] == ["dead", "dead", "always right"]
    assert found["colour.red"] == found["colour.blue"] == "not missed"
    openings = [each.partition(":")[0] for each in result.findings[1:]]
    assert openings == [
        "“tool” is obvious",
        "No difference",
        "No choice at all, as only one answer was ever legal",
    ]
    assert result.warnings == []


def test_what_is_lost_is_what_the_tools_give(armoury):
    tool, colour, _ = armoury[0].decisions
    assert holds(tool["worth_ci"], 0.5 - 0.25)
    assert holds(tool["choices"][2]["worth_ci"], 0.5 - 0.125)
    assert holds(tool["dominant_worth_ci"], 0.5 - 0.2)  # one who adapts takes sticks
    assert colour["worth"] == 0


def test_each_build_gives_up_what_its_three_tools_lack(armoury):
    (builds,) = armoury[0].builds
    sword, stick, twig = builds["options"]
    assert (builds["best"], sword["label"], stick["label"]) == ("sword", "sword", "stick")
    assert holds(stick["gives_up_ci"], 3 * 0.06) and holds(twig["gives_up_ci"], 3 * 0.09)
    assert holds(builds["build_gap_ci"], 3 * 0.06)


def test_a_saved_run_says_the_same_on_paper(armoury, tmp_path):
    result, folder = armoury
    loaded = balance.load(folder)
    assert json.dumps(loaded.to_dict()) == json.dumps(result.to_dict())
    loaded.report(tmp_path / "choices.pdf")
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "choices.pdf").pages)
    assert [each for each in result.findings if each not in " ".join(text.split())] == []


def test_with_no_learned_player_no_option_is_called_dead():
    found = verdicts(balance.choices(planted.armoury, games=5000, no_learning=True))
    assert found["tool"] == "matters"
    assert found["tool.twig"] == found["tool.stick"] == "never taken"


def test_of_two_options_that_are_alike_neither_is_dead_or_needed():
    result = balance.choices(planted.armoury, settings={"stick": 10}, games=20_000)
    found = verdicts(result)
    assert found["tool.twig"] == "dead"
    assert found["tool.stick"] == "as good"
    assert found["tool.sword"] == "replaceable"
    assert result.builds[0]["best"] is None


@pytest.mark.slow
def test_an_option_that_the_strategy_ignores_is_told_from_a_dead_one():
    result = balance.choices(planted.routes, games=20_000)
    found = verdicts(result)
    assert (found["route.river"], found["route.swamp"]) == ("ignored", "dead")
    assert any(each.startswith("Ignored, and not dead: plodder never") for each in result.findings)
    assert holds(result.decisions[0]["learned_gain_ci"], (0.8 - 0.5) / 2)


@pytest.mark.slow
def test_a_decision_that_needs_a_look_is_not_obvious_and_its_rules_keep_the_gain():
    result = balance.choices(planted.calls, strategy="looks:above=1", games=20_000)
    assert verdicts(result)["call"] == "matters"
    assert "dominant" not in result.decisions[0]
    assert holds(result.decisions[0]["learned_gain_ci"], 0.8 * 2 / 6)
    (described,) = result.rules
    assert len(described["rules"]["call"]) <= 2 and "luck" in described["rules"]["call"][0]
    assert described["kept"] == pytest.approx(1, abs=0.02)


@pytest.mark.slow
def test_a_rule_gives_a_range_as_one_condition():
    (described,) = balance.choices(planted.middles, games=20_000).rules
    assert described["rules"]["call"] == [
        "If luck is from 3 to 4: “middle”.",
        "Otherwise: “outer”.",
    ]


@pytest.mark.slow
def test_in_a_circle_no_option_is_dominant_or_dead():
    result = balance.choices(planted.hands, games=2000)
    assert {"dead", "always right", "obvious"} & set(verdicts(result).values()) == set()
    assert [each["best"] for each in result.builds if each["best"]] == []


@pytest.mark.slow
def test_the_dungeon_has_one_build_and_it_is_defence():
    """The best order that the solver knows begins with defence."""
    (builds,) = balance.choices("dungeon", games=10_000).builds
    assert (builds["decision"], builds["best"]) == ("reward", "defence")
    losses = {each["id"]: each["gives_up_ci"][0] for each in builds["options"]}
    assert min(losses["attack"], losses["speed"], losses["range"]) > 0.1


@pytest.mark.slow
def test_planks_in_the_zombies_house_are_said_to_be_ignored():
    result = balance.choices("zombies", games=2000, no_learning=True)
    seal = next(each for each in result.decisions if each["name"] == "seal")
    planks = seal["choices"][1]
    assert planks["taken"] == 0 < planks["offered"] and planks["verdict"] != "dead"
    assert planks["other_players"][0]["strategy"] == "expert"
    assert any("never takes “lay planks”" in each for each in result.findings)
