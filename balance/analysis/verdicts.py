"""What a comparison concludes of one scenario."""

import enum
from dataclasses import dataclass

from balance.analysis import wording


class Conclusion(enum.Enum):
    BASELINE = "baseline"
    SAME = "the same game"
    UNWINNABLE = "cannot be won"
    UNPLAYABLE = "cannot be played"
    EASIER = "easier"
    HARDER = "harder"
    FAIRER = "fairer"
    LESS_FAIR = "less fair"
    MIXED = "fairer in one way, less fair in another"
    STRONGER = "stronger"
    WEAKER = "weaker"
    HIGHER = "higher"
    LOWER = "lower"
    MORE_EVEN = "more even"
    LESS_EVEN = "less even"
    SHIFTED = "shifts the rivals"
    CANNOT_TELL = "cannot tell"
    NOT_SEEN = "no difference seen"
    NOT_SEEN_IN_FAIRNESS = "no difference seen in fairness"
    NOT_SEEN_IN_RIVALS = "no difference seen among the rivals"


class Doubt(enum.Enum):
    """What is left open when no difference was seen."""

    ENDS_ALIKE = "it did not change who won in any game"
    NEGLIGIBLE = "any there is, is under 0.1 points"
    MEASURES_ALIKE = "it was the same in every game"
    NEGLIGIBLE_SHARE = "any there is, is under 0.1%"
    UNMEASURED = "one of the two has no such figure"
    NONE_DECIDED = "one of the two had no game that anybody won"
    BY_TIES = "the gap closes only as more games tie or time out"
    TOO_FEW_VALUES = "it came up or varied too seldom"
    TRAININGS_DIFFER = "the trainings differ too much to tell"
    TOO_FEW_GAMES = "about {games} more games would tell"


@dataclass(frozen=True)
class Verdict:
    conclusion: Conclusion
    doubt: Doubt | None = None
    games_needed: float = 0
    merit: str = ""
    """`better` or `worse`, where the conclusion alone would suggest the opposite."""

    @property
    def brief(self) -> str:
        return self.conclusion.value

    @property
    def briefly_told(self) -> str:
        """For a reader: the JSON and the CSV have the bare word."""
        return f"{self.brief} ({self.merit})" if self.merit else self.brief

    @property
    def told(self) -> str:
        return str(self) if self.doubt else self.briefly_told

    def __str__(self) -> str:
        if self.doubt is None:
            return self.brief
        return f"{self.brief}; {self.doubt.value.format(games=wording.roughly(self.games_needed))}"
