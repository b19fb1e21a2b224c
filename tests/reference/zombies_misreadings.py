"""The house's effects with one rule wrong at a time, to show that the follower would notice."""

from tests.reference.zombies import House
from tests.reference.zombies_hand import CHARGES, Hand

# Spending


class CardsPayBeforeTheCharacter(House):
    def sources(self, player, charge):
        return sorted(super().sources(player, charge), key=lambda source: source is None)


class GearDoesNotPayFirst(House):
    def sources(self, player, charge):
        return sorted(super().sources(player, charge), key=[None, *self.cards].index)


class FriendsInheritWhatWasSpent(House):
    def forget_character(self, player):
        player.skips = 0


class AbsorbsOneLifeOfABite(House):
    def bite(self, player, card):
        if self.cards[card]["bite"] > 1 and self.sources(player, "absorbs"):
            player.lives -= self.cards[card]["bite"] - 1
        return super().bite(player, card)


class RespinsOnlyTheTeeth(House):
    def spins_again(self, player, monster, symbol):
        return symbol in ("run", "bite") and super().spins_again(player, monster, symbol)


class AnyMonsterMayBeFled(House):
    def spins_again(self, player, monster, symbol):
        denied = symbol == "run" and self.cards[monster.card]["no_flight"]
        return not denied and super().spins_again(player, monster, symbol)


class PeeksThroughWalls(House):
    def within_a_peek(self, player):
        x, y = player.cell
        return {c for c in self.face_down if abs(c[0] - x) + abs(c[1] - y) <= 4} - self.peeked


class PeeksTwiceAtOneCard(House):
    def within_a_peek(self, player):
        steps = self.board.distances([player.cell])
        return {cell for cell in self.face_down if steps[cell] <= 4}


class CannotPeekUnderfoot(House):
    def within_a_peek(self, player):
        return super().within_a_peek(player) - {player.cell}


# Hands


class WrongHand(House):
    hand = Hand

    def new_hand(self):
        return self.hand(self.cards)


class SpentKeysGo(WrongHand):
    class hand(Hand):
        def is_exhausted(self, card):
            spent_key = self.cards[card]["kind"] == "key" and self.spent[card, "respins"]
            return spent_key or super().is_exhausted(card)


class SpentWeaponsStay(WrongHand):
    class hand(Hand):
        def is_exhausted(self, card):
            return self.cards[card]["kind"] == "gear" and super().is_exhausted(card)


class GoesWithItsFirstEffect(WrongHand):
    class hand(Hand):
        def is_exhausted(self, card):
            figures = self.cards[card]
            any_gone = any(0 < figures[each] <= self.spent[card, each] for each in CHARGES)
            return figures["kind"] not in ("key", "can") and any_gone


class GivesTheMostUsedCopy(WrongHand):
    class hand(Hand):
        least_used = Hand.most_used


class UsedCopiesNeverMerge(WrongHand):
    class hand(Hand):
        def pool(self):
            return 0


class DroppedCardsAreAsNew(WrongHand):
    class hand(Hand):
        def collect(self, dropped):
            dropped.spent.clear()
            return super().collect(dropped)


# Moves


class CopiesGiveOneBonus(House):
    def move_bonuses(self, player):
        return list(set(super().move_bonuses(player)))


class BonusesCancelBurdens(House):
    def move_lengths(self, player, number, aided=True):
        fewest, most = super().move_lengths(player, number, aided)
        net = sum(steps for _, steps in self.move_bonuses(player))
        return max(fewest, number + min(0, net)) if aided else fewest, most


class BonusesMustBeTaken(House):
    def move_lengths(self, player, number, aided=True):
        fewest, most = super().move_lengths(player, number, aided)
        return fewest + most - super().move_lengths(player, number, False)[1], most


class BurdensSwallowBonuses(House):
    def move_lengths(self, player, number, aided=True):
        lost = sum(steps for _, steps in self.move_bonuses(player) if steps < 0)
        fewest, most = super().move_lengths(player, number, aided)
        return fewest, max(1, most + min(0, number + lost - 1))


class MovesGoOneStepFarther(House):
    def longest_move(self):
        return super().longest_move() + 1


class FlightsCountForNothing(House):
    def count_bonuses(self, player, number, fleeing, cell):
        if not fleeing:
            super().count_bonuses(player, number, fleeing, cell)


class EachCopyIsUsedByAMove(House):
    def credit(self, effect, sources):
        self.effects[effect] += 1
        self.used.update(filter(None, sources))


# Traps


class TrapsAreNotAbsorbed(House):
    def absorbs(self, player, card):
        return self.kind(card) != "trap" and super().absorbs(player, card)


class AbsorbingSavesTheTurns(House):
    def spring(self, player, trap):
        self.shielded = bool(self.sources(player, "absorbs"))
        return super().spring(player, trap)

    def catch(self, player, trap):
        if not self.shielded:
            super().catch(player, trap)


class MissedTurnsDoNotAddUp(House):
    def catch(self, player, trap):
        player.skips = 0
        super().catch(player, trap)


class MissesOnlyOneTurn(House):
    def miss_turn(self, player):
        player.skips = 1
        super().miss_turn(player)


class MissedTurnsAreNotOwnTurns(House):
    def miss_turn(self, player):
        player.own_turns -= 1
        super().miss_turn(player)


class TheCaughtAreHandedNothing(House):
    def neighbours(self, player):
        return [each for each in super().neighbours(player) if not each.skips]


SHOWN_BY = {
    "armoury": [
        *(CardsPayBeforeTheCharacter, GearDoesNotPayFirst, FriendsInheritWhatWasSpent),
        *(AbsorbsOneLifeOfABite, RespinsOnlyTheTeeth, AnyMonsterMayBeFled),
        *(PeeksThroughWalls, PeeksTwiceAtOneCard),
        *(SpentKeysGo, SpentWeaponsStay, GoesWithItsFirstEffect),
        *(CopiesGiveOneBonus, BonusesCancelBurdens, BonusesMustBeTaken, BurdensSwallowBonuses),
        *(FlightsCountForNothing, EachCopyIsUsedByAMove),
        *(TrapsAreNotAbsorbed, AbsorbingSavesTheTurns, MissesOnlyOneTurn),
        *(MissedTurnsAreNotOwnTurns, TheCaughtAreHandedNothing),
    ],
    "cupboard": [GivesTheMostUsedCopy, UsedCopiesNeverMerge, DroppedCardsAreAsNew],
    "underfoot": [CannotPeekUnderfoot],
    "two snares": [MissedTurnsDoNotAddUp],
    "runway": [MovesGoOneStepFarther],
    "one way": [MovesGoOneStepFarther],
}
"""The house in whose games each is caught."""
