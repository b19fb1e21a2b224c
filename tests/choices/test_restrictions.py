"""A strategy that is made to choose at random, or to shun or favour an option."""

import pytest

import balance
from tests.choices.planted import armoury

pytestmark = pytest.mark.xdist_group("choices")
SWORD, STICK, TWIG = 0.10, 0.04, 0.01


@pytest.mark.parametrize(
    ("strategy", "exact"),
    [
        ("keen", 5 * SWORD),
        ("keen:at_random=tool", 5 * (SWORD + STICK + TWIG) / 3),
        ("keen:at_random=colour", 5 * SWORD),
        ("keen:never_chooses=tool.sword", 5 * (STICK + TWIG) / 2),
        ("keen:never_chooses=tool.sword/tool.twig", 5 * STICK),
        ("keen:never_chooses=tool.stick", 5 * SWORD),
        ("keen:never_chooses=door.0", 5 * SWORD),  # there is no other
        ("keen:always_chooses=tool.Twig", 5 * TWIG),
        ("keen:first_chooses=tool.stick", 3 * STICK + 2 * SWORD),
        ("keen:first_chooses=tool.twig*1", TWIG + 4 * SWORD),
        ("random:never_chooses=tool.twig", 5 * (SWORD + STICK) / 2),
        ("keen:mistakes=1,always_chooses=tool.sword", 5 * SWORD),
    ],
)
def test_it_wins_as_often_as_its_tools_say(strategy, exact):
    found = balance.simulate(armoury, strategy=strategy, games=100_000)
    assert found.win_rate == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize(
    ("handicap", "said"),
    [
        ("at_random=tools", "no decision 'tools'.*tool"),
        ("never_chooses=sword", "the decision and then its option"),
        ("never_chooses=tool.sward", "no option 'sward'.*sword"),
        ("always_chooses=tool.sword/tool.twig", "one option between them"),
    ],
)
def test_one_that_names_nothing_is_refused(handicap, said):
    with pytest.raises(balance.InputError, match=said):
        balance.simulate(armoury, strategy=f"keen:{handicap}", games=10)


@pytest.mark.parametrize("baseline", ["keen", "keen:at_random=colour"])
def test_one_is_compared_with_its_own_strategy(baseline):
    variants = ["keen:always_chooses=tool.stick", "keen:tool=twig,at_random=colour"]
    result = balance.compare(armoury, variants, strategy=baseline, games=20_000)
    found = [each.difference for each in result.variants[1:]]
    assert found == pytest.approx([5 * (STICK - SWORD), 5 * (TWIG - SWORD)], abs=0.015)


def test_a_replay_calls_choices_by_their_labels():
    told = repr(balance.replay(armoury, strategy="keen:first_chooses=tool.twig*2"))
    assert (told.count("tool: twig."), told.count("tool: sword.")) == (2, 3)
