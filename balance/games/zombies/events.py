"""The events of a replay, and their words. Each is told just after it has changed the state.

    set_up                                     the characters are seated and the cards laid
    spin          seat, purpose, number, symbol
                      purpose: 0 move, 1 fight, 2 flight, 3 breaking planks, 4 moving a monster
                      symbol: 0 runner, 1 teeth, 2 swords, 3 crosshair
    move          seat, from, to, fleeing
    stay          seat, fleeing                no move was legal, or the player chose none
    seal          seat, opening, card
    blast         seat, opening, card          a grenade is spent on planks; `break` follows
    break         seat, opening, broken        either side's attempt on planks
    collect       seat, cell                   all the belongings on the cell
    reveal        seat, cell, card             a monster is now face up, any other card in hand
    rescue        seat, cell, character
    heal          seat, card, lives now
    give          seat, receiver, card
    fight         seat, cell, monster's card   it begins, after an arrival or an attack
    bite          seat, monster's card, lives now
    wound         seat, monster's card, its lives now
    kill          seat, monster's card, the weapon's or explosive's card, or -1 if built in
    death         seat, character, monster's card      `take_over` or `change_sides` follows
    take_over     seat, character, lives
    change_sides  seat, cell                   the hand now lies on the cell
    pass          seat                         an eaten player moves no monster
    monster_move  seat, monster's card, from, to
    deliver       seat, card                   left at the truck, with `delivery = "left"`
    end           position in `endings.ENDINGS`

A hit that does nothing has no event beyond its `spin`. The core adds `begin_turn` (turn, seat,
round) and `decide` (position in `decisions.DECISIONS`, seat, answer).
"""

from collections.abc import Callable

from balance.core.game import Event
from balance.games.zombies.actions import FOR_MONSTERS, TO_BREAK, TO_FIGHT, TO_FLEE
from balance.games.zombies.cells import NOTHING, count_cells
from balance.games.zombies.endings import ENDINGS, EVERYONE_ESCAPED, SOME_ESCAPED
from balance.games.zombies.rules import SWORDS
from balance.games.zombies.settings import Settings
from balance.native.primitives import bits
from balance.native.rows import Row

_SYMBOLS = ("the runner", "the teeth", "the swords", "the crosshair")


class _Narrator:
    """Has a method for each event, which takes the event's values."""

    def __init__(self, settings: Settings, event: Event) -> None:
        self.settings, self.state = settings, event.state

    def _character(self, character: int) -> str:
        return list(self.settings.character_names().values())[character]

    def _who(self, seat: int) -> str:
        player = self.state.seats[seat]
        return self._character(player.character) if not player.died_on else f"Seat {seat + 1}"

    def _card(self, card: int) -> str:
        return list(self.settings.card_names().values())[card]

    def _cell(self, cell: int) -> str:
        return str(self.settings.plan.xy(cell))

    def _opening(self, opening: int) -> str:
        first, second = edge = self.settings.plan.openings[opening]
        kind = self.settings.plan.edges[edge]
        return f"the {kind} between {self._cell(first)} and {self._cell(second)}"

    def _hand(self, seat: int) -> str:
        return hand_in_words(self.settings, self.state.seats[seat].hand)

    def set_up(self) -> str:
        seats = [
            f"Seat {seat + 1} is {self._who(seat)}, on {self._cell(player.cell)} "
            f"with {_lives(player.lives)}."
            for seat, player in enumerate(self.state.seats[: self.settings.players])
        ]
        return " ".join([*seats, f"{count_cells(self.state.face_down)} cards lie face down."])

    def spin(self, seat: int, purpose: int, number: int, symbol: int) -> str:
        if purpose in (TO_FIGHT, TO_BREAK):
            futile = self._why_futile(seat, symbol) if purpose == TO_FIGHT else ""
            return f"{self._who(seat)} spins {_SYMBOLS[symbol]}{futile}."
        why = {TO_FLEE: " for the flight", FOR_MONSTERS: " for the monsters"}.get(purpose, "")
        return f"{self._who(seat)} spins {number}{why}."

    def _why_futile(self, seat: int, symbol: int) -> str:
        if symbol < SWORDS:
            return ""
        player, cards = self.state.seats[seat], list(self.settings.cards.values())
        monster = self.state.monster[player.cell]
        if cards[monster].kind == "boss":
            return f", which cannot hurt the {self._card(monster)}"
        needed = "melee" if symbol == SWORDS else "firearm"
        weapons = [cards[card].kind for card in bits(player.held)]
        built_in = list(self.settings.characters.values())[player.character].built_in_weapon
        if any(needed in kind for kind in (*weapons, built_in)):
            return ""
        return f", but has no {'melee weapon' if symbol == SWORDS else 'firearm'}"

    def move(self, seat: int, origin: int, cell: int, fleeing: int) -> str:
        if origin == cell:
            return f"{self._who(seat)} walks round and back to {self._cell(cell)}."
        verb = "flees" if fleeing else "moves"
        truck = ", on the truck" if self.settings.plan.marks[cell] == "T" else ""
        return f"{self._who(seat)} {verb} from {self._cell(origin)} to {self._cell(cell)}{truck}."

    def stay(self, seat: int, fleeing: int) -> str:
        if fleeing:
            return f"{self._who(seat)} has nowhere to flee, and the fight goes on."
        why = "stays put" if count_cells(self.state.moves) else "has no legal move, and stays put"
        return f"{self._who(seat)} {why}."

    def seal(self, seat: int, opening: int, card: int) -> str:
        return f"{self._who(seat)} seals {self._opening(opening)} with {self._card(card)}."

    def blast(self, seat: int, opening: int, card: int) -> str:
        return f"{self._who(seat)} uses the {self._card(card)} on the planks."

    def break_(self, seat: int, opening: int, broken: int) -> str:
        return f"The planks on {self._opening(opening)} {'break' if broken else 'hold'}."

    def collect(self, seat: int, cell: int) -> str:
        return f"{self._who(seat)} picks up the belongings, and now has {self._hand(seat)}."

    def reveal(self, seat: int, cell: int, card: int) -> str:
        return f"{self._who(seat)} turns the card over: {self._card(card)}."

    def rescue(self, seat: int, cell: int, friend: int) -> str:
        return f"{self._who(seat)} turns the card over, and rescues {self._character(friend)}."

    def heal(self, seat: int, card: int, lives: int) -> str:
        return f"{self._who(seat)} uses the {self._card(card)}, and has {_lives(lives)}."

    def give(self, seat: int, receiver: int, card: int) -> str:
        return f"{self._who(seat)} hands the {self._card(card)} to {self._who(receiver)}."

    def fight(self, seat: int, cell: int, monster: int) -> str:
        lives = _lives(self.state.seats[seat].lives)
        return f"{self._who(seat)}, with {lives}, fights the {self._card(monster)}."

    def bite(self, seat: int, monster: int, lives: int) -> str:
        return f"The {self._card(monster)} bites: {self._who(seat)} has {_lives(lives)} left."

    def wound(self, seat: int, monster: int, lives: int) -> str:
        return f"The {self._card(monster)} is hit, and has {_lives(lives)} left."

    def kill(self, seat: int, monster: int, weapon: int) -> str:
        kills = f"{self._who(seat)} kills the {self._card(monster)}"
        if weapon == NOTHING:
            return f"{kills} with their own weapon."
        spent = "" if self.state.seats[seat].hand[weapon] else ", which is used up"
        return f"{kills} with the {self._card(weapon)}{spent}."

    def death(self, seat: int, character: int, monster: int) -> str:
        return f"{self._character(character)} is eaten by the {self._card(monster)}."

    def take_over(self, seat: int, friend: int, lives: int) -> str:
        return f"{self._character(friend)} takes over for seat {seat + 1}, with {_lives(lives)}."

    def change_sides(self, seat: int, cell: int) -> str:
        dropped = f", dropping {self._hand(seat)} on {self._cell(cell)}"
        return (
            f"Seat {seat + 1} joins the monsters{dropped if self.state.seats[seat].held else ''}."
        )

    def pass_(self, seat: int) -> str:
        return f"Seat {seat + 1} moves no monster."

    def monster_move(self, seat: int, monster: int, origin: int, cell: int) -> str:
        return (
            f"Seat {seat + 1} moves the {self._card(monster)} "
            f"from {self._cell(origin)} to {self._cell(cell)}."
        )

    def deliver(self, seat: int, card: int) -> str:
        return f"{self._who(seat)} leaves the {self._card(card)} at the truck."

    def end(self, ending: int) -> str:
        drove_off = ending in (EVERYONE_ESCAPED, SOME_ESCAPED)
        truck = "The key and the can are at the truck. " if drove_off else ""
        return f"{truck}{list(ENDINGS.values())[ending]}."


def _lives(count: int) -> str:
    return "1 life" if count == 1 else f"{count or 'no'} lives"


def hand_in_words(settings: Settings, hand: Row[int]) -> str:
    named = zip(settings.card_names().values(), hand, strict=False)
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in named if count)


def _words(method: Callable[..., str]) -> Callable[[Settings, Event], str]:
    return lambda settings, event: method(_Narrator(settings, event), *event.values)


EVENTS = {
    name.rstrip("_"): _words(method)
    for name, method in vars(_Narrator).items()
    if not name.startswith("_")
}
