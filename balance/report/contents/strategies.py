"""The list of a game's strategies, their parameters and its decisions."""

from collections.abc import Iterator, Sequence

from balance.core.decision import Decision
from balance.core.game import Game
from balance.core.strategy import MISTAKES, PLAYERS, CardParam, Param, Strategy
from balance.engine.bases import lineage
from balance.report.charts import Table, Text
from balance.report.contents.common import brief
from balance.report.outline import Outline, Panel, Section
from balance.report.words.phrases import setting_text


def outline(game: Game, listed: Sequence[Strategy]) -> Outline:
    panels = [panel for side in (PLAYERS, *game.sides) for panel in _side(game, side, listed)]
    how = "Set parameters with NAME:key=value,key=value. Every strategy takes `mistakes`."
    learned = "Any game can also be played by `learned`, or by a .player file from balance learn."
    rows = [[each.name, each.side, _answers(each)] for each in game.decisions]
    decisions = Table(["Function", "Side", "What it returns"], rows)
    panels.append(brief(Text([f"{how} {explained(MISTAKES)}", learned])))
    panels.append(brief(decisions, "Decisions, for a strategy of your own"))
    return Outline(
        title=game.full_title,
        kind="Strategies",
        footer="",
        heading="",
        sections=[Section("", panels)],
    )


def _answers(decision: Decision) -> str:
    options = " or ".join(f'"{name}"' for name in decision._offer.names)
    return f"{decision.description} ({options})".strip() if options else decision.description


def explained(param: Param) -> str:
    """What a parameter means, and the values that it may take."""
    if param.words:
        words = "a card" if isinstance(param, CardParam) else " or ".join(param.words)
        many = ", several joined by / and repeated by *" if param.length else ""
        return f"{param.description} ({words}{many})".strip()
    if (param.low, param.high) != (Param.low, Param.high):
        return f"{param.description} ({param.low:g} to {param.high:g})".strip()
    return param.description.strip()


def _side(game: Game, side: str, every: Sequence[Strategy]) -> Iterator[Panel]:
    flag = "--strategy NAME" if side == PLAYERS else f"--set {game.sides[side]}=NAME"
    listed = [each for each in every if each.side == side]
    rows = [
        [f"{each.name} (default)" if each is game.default(side) else each.name, each.description]
        for each in listed
    ]
    title = f"{game.full_title}: strategies for the {side} ({flag})"
    yield brief(Table(["Strategy", "How it plays"], rows), title)
    if rows := _parameters(game, listed):
        yield brief(Table(["Parameter", "Default", "Meaning"], rows))


def _parameters(game: Game, listed: Sequence[Strategy]) -> list[list[str]]:
    """Each once, with the default that each strategy gives it."""
    defaults: dict[tuple[str, str], dict[str, list[str]]] = {}
    for strategy in listed:
        for name, param in lineage(game, strategy).params.items():
            if param != MISTAKES:
                having = defaults.setdefault((name, explained(param)), {})
                having.setdefault(setting_text(param.default) or "none", []).append(strategy.name)
    return [
        [name, "; ".join(f"{value} ({', '.join(who)})" for value, who in having.items()), meaning]
        for (name, meaning), having in defaults.items()
    ]
