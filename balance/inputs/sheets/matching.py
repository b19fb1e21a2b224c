"""Finds the game's own cards again for rows that share a name, or have none."""

from collections.abc import Collection, Mapping

from balance.inputs.names import listed, slug
from balance.inputs.sheets.figures import CardData, figures_of
from balance.inputs.sheets.identity import Variant, marked_id


class Matcher:
    """For the variants of one name, and the game's `cards` that could be theirs."""

    def __init__(
        self,
        variants: list[Variant],
        cards: Mapping[str, CardData],
        figures: Collection[str],
        defaults: CardData,
    ) -> None:
        self.variants, self.cards = list(variants), dict(cards)
        self.figures, self.defaults = figures, defaults
        self.found: dict[Variant, str] = {}

    def match(self, *, edited: bool) -> dict[Variant, str]:
        """Rows that are as their cards are; and then, if they may have been `edited`, the rest."""
        for variant in list(self.variants):
            own = (key for key in (marked_id(variant), variant.id) if key in self.cards)
            if key := next((key for key in own if not self._differences(variant, key)), None):
                self._pair(variant, key)
        for variant in list(self.variants):
            if same := [key for key in self.cards if not self._differences(variant, key)]:
                self._pair(variant, self._only(variant, same))
        if edited:
            for variant in list(self.variants):
                if variant.id in self.cards:
                    self._pair(variant, variant.id)
            while self._pair_the_nearest():
                pass
        return self.found

    def _pair(self, variant: Variant, key: str) -> None:
        self.found[variant] = key
        self.variants.remove(variant)
        del self.cards[key]

    def _differences(self, variant: Variant, key: str) -> list[str]:
        card, said = self.defaults | self.cards[key], self.defaults.copy()
        for row in variant.rows:
            said |= row.given
        return [f for f in self.figures if f in said and said[f] != card.get(f)]

    def _only(self, variant: Variant, keys: list[str]) -> str:
        first = figures_of(self.cards[keys[0]])
        if any(figures_of(self.cards[key]) != first for key in keys):
            entry = variant.rows[0].entry
            raise entry.refusal(
                f"{entry.label} could be {listed(keys, 6)}. Say which, in a column 'id'."
            )
        return keys[0]

    def _distance(self, variant: Variant, key: str) -> int | None:
        """None if it cannot be that card edited: a red scout is not the blue one."""
        differences = self._differences(variant, key)
        words = (self.cards[key].get(figure) for figure in differences)
        if any(isinstance(w, str) and w and f"_{slug(w)}_" in f"_{key}_" for w in words):
            return None
        most = len(self.figures) if variant.rows[0].entry.name else (len(self.figures) + 1) // 3
        return len(differences) if len(differences) <= most else None

    def _pair_the_nearest(self) -> bool:
        """Pairs each row and card that are nearer to each other than to any other."""
        by_variant: dict[Variant, list[int]] = {}
        by_key: dict[str, list[int]] = {}
        pairs = []
        for variant in self.variants:
            for key in self.cards:
                if (distance := self._distance(variant, key)) is not None:
                    by_variant.setdefault(variant, []).append(distance)
                    by_key.setdefault(key, []).append(distance)
                    pairs.append((variant, key, distance))
        nearest = {
            each: _sole_least(found) for each, found in (*by_variant.items(), *by_key.items())
        }
        sure = [(v, key) for v, key, distance in pairs if nearest[v] == distance == nearest[key]]
        for variant, key in sure:
            self._pair(variant, key)
        return bool(sure)


def _sole_least(distances: list[int]) -> int | None:
    least = min(distances)
    return least if distances.count(least) == 1 else None
