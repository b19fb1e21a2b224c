"""How often each warning about the author's code arose."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from balance.running.tally import Tally


@dataclass(frozen=True)
class Slip:
    sentence: str
    games: int
    among: int
    """The games that were watched for it."""
    where: str = ""
    """Words that say which games those are, if they are not simply the result's."""


class SlipCount:
    """Over any number of tallies, which it does not keep."""

    def __init__(self, tallies: Iterable[Tally] = ()) -> None:
        self._games: Counter[str] = Counter()
        self._watched = self._unwatched = 0
        for tally in tallies:
            self.add(tally)

    def add(self, tally: Tally) -> None:
        self._games.update(tally.slips)
        self._watched += tally.games - tally.unwatched
        self._unwatched += tally.unwatched

    def slips(self, where: str = "") -> list[Slip]:
        """The commonest first."""
        if self._unwatched:
            where = f"{where} (an earlier release saved {self._unwatched:,} more, unchecked)"
        order = sorted(self._games.items(), key=lambda pair: (-pair[1], pair[0]))
        return [Slip(text, games, self._watched, where.strip()) for text, games in order if games]


def slips_after_search(tallies: Iterable[Tally], of_search: Iterable[Slip]) -> list[Slip]:
    """Those of the last measurement, and then any that only the search met."""
    last = SlipCount(tallies).slips("of the last measurement")
    told = {each.sentence for each in last}
    return last + [each for each in of_search if each.sentence not in told]
