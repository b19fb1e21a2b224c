"""What the commands say of `learned`, which is trained for each scenario."""

from collections.abc import Sequence

from balance.engine.scenario import Scenario
from balance.errors import UsageError
from balance.experiments.request import Request
from balance.learning.adaptive import LEARNED, Adaptive, aim_in
from balance.learning.forecast.observer import Forecasting


def refuse_learned(search: str, scenarios: Sequence[Scenario]) -> None:
    if any(isinstance(each.observer, Forecasting) for each in scenarios):
        raise UsageError(
            f"{search} tries hundreds of versions, too many to learn a forecast for each. Try a "
            "few with sweep or compare, and --measure."
        )
    if any(each.schema.trainings > 1 for each in scenarios):
        raise UsageError(
            f"{search} tries hundreds of versions, too many to train `{LEARNED}` for each. Train "
            "one player with balance learn and give its file; then check the answer with "
            f"compare --strategy {LEARNED}."
        )


def remark_on_learned(request: Request, scenarios: Sequence[Scenario]) -> None:
    for scenario in scenarios:
        for player in scenario.everyone:
            if not isinstance(player.strategy, Adaptive):
                continue
            request.note(
                f"`{LEARNED}` is {scenario.schema.trainings} players for each scenario, trained "
                "alike, who share the games. The intervals allow for how much they differ."
            )
            own, wanted = aim_in(scenario, player), request.aim
            if own != wanted and "plays_for" not in player.values:
                request.caution(
                    f"`{player.label}` plays for {own or 'wins'}, and is judged by "
                    f"{wanted or 'wins'}. To train it for that: {LEARNED}:plays_for={request.goal}"
                )
