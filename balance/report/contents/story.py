"""The report on one game."""

from balance.analysis.story import Story
from balance.report.about import About
from balance.report.contents import common
from balance.report.outline import Narration, Outline
from balance.report.words import phrases
from balance.running.description import describe


def outline(story: Story, about: About) -> Outline:
    scenario = describe(story.scenario)
    title, strategy = scenario.game.title, scenario.strategy_label + phrases.sides([scenario])
    return Outline(
        title=title,
        kind=f"Replay of game {story.index}",
        footer=f"Strategy {strategy} · game {story.index} · seed {story.seed}",
        heading=f"{title}: game {story.index} of seed {story.seed}, {phrases.who_plays(scenario)}",
        seats=[scenario.seats],
        narration=Narration(story.turns, story.ending),
        sections=[common.closing(about, simulated=False)],
    )
