"""The report on one game."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.story import Story, Turn
from balance.analysis.tension import Course
from balance.report.about import About
from balance.report.contents import common, tension
from balance.report.outline import Narration, Outline
from balance.report.words import phrases
from balance.report.words import tension as words
from balance.running.description import describe


def outline(story: Story, about: About, course: Course | None = None) -> Outline:
    scenario = describe(story.scenario)
    title, strategy = scenario.game.title, scenario.strategy_label + phrases.sides([scenario])
    return Outline(
        title=title,
        kind=f"Replay of game {story.index}",
        footer=f"Strategy {strategy} · game {story.index} · seed {story.seed}",
        heading=f"{title}: game {story.index} of seed {story.seed}, {phrases.who_plays(scenario)}",
        seats=[scenario.seats],
        findings=[words.turning_point(course)] if course else [],
        narration=Narration(_marked(story.turns, course) if course else story.turns, story.ending),
        opening=[tension.course(course)] if course else [],
        sections=[common.closing(about, simulated=False)],
    )


def _marked(turns: Sequence[Turn], course: Course) -> list[Turn]:
    """Each with the chances as it began."""

    def marked(turn: Turn) -> Turn:
        chances = [wording.percent(each[turn.number - 1], 0) for each in course.chances]
        line = f"Chance of winning: {chances[0]}."
        if len(chances) > 1:
            line = f"Chances: {', '.join(map(' '.join, zip(course.names, chances, strict=True)))}."
        mark = " (the turning point)" if turn.number == course.turning_point else ""
        return replace(turn, heading=turn.heading + mark, lines=[line, *turn.lines])

    return [marked(each) if 0 < each.number <= len(course.chances[0]) else each for each in turns]
