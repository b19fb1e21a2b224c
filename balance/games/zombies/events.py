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
    reveal        seat, cell, card             a monster is now face up, a trap gone, others in hand
    rescue        seat, cell, character
    heal          seat, card, lives now
    give          seat, receiver, card
    fight         seat, cell, monster's card   it begins, after an arrival or an attack
    bite          seat, monster's or trap's card, lives now      not told for a trap with no bite
    absorb        seat, monster's or trap's card, the card that stops its bite, or -1 if built in
    respin        seat, card or -1             the last spin is taken back
    peek          seat, cell, card or -1       that is the card which gave the look
    discard       seat, card                   spent by the `absorb`, `respin` or `peek` before it
    caught        seat, trap's card, turns now to be missed      after any bite, if it adds some
    miss          seat, turns still to be missed                 the whole of a missed turn
    wound         seat, monster's card, its lives now
    kill          seat, monster's card, the weapon's or explosive's card, or -1 if built in
    death         seat, character, killer's card       `take_over` or `change_sides` follows
    take_over     seat, character, lives
    change_sides  seat, cell                   the hand now lies on the cell
    pass          seat                         an eaten player moves no monster
    monster_move  seat, monster's card, from, to
    deliver       seat, card                   left at the truck, with `delivery = "left"`
    end           position in `endings.ENDINGS`

A hit or a runner that does nothing has no event beyond its `spin`. The core adds `begin_turn`
(turn, seat, round) and `decide` (position in `decisions.DECISIONS`, seat, answer).
"""

from collections.abc import Callable

from balance.core.game import Event
from balance.errors import plural
from balance.games.zombies.actions import FOR_MONSTERS, TO_BREAK, TO_FIGHT, TO_FLEE
from balance.games.zombies.cells import NOTHING, count_cells
from balance.games.zombies.endings import ENDINGS, EVERYONE_ESCAPED, SOME_ESCAPED
from balance.games.zombies.rules import FIRST_FRIEND, RUNNER, SWORDS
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
        bonuses = "" if purpose == FOR_MONSTERS else self._bonuses(seat, number)
        return f"{self._who(seat)} spins {number}{why}{bonuses}."

    def _bonuses(self, seat: int, number: int) -> str:
        player, cards = self.state.seats[seat], list(self.settings.cards.values())
        own = list(self.settings.characters.values())[player.character].move_bonus
        sources = [("their own pace", own)]
        for card in bits(player.held):
            sources.append((f"the {self._card(card)}", cards[card].move_bonus * player.hand[card]))
        burdens = {what: -steps for what, steps in sources if steps < 0}
        lost = min(sum(burdens.values()), number - 1)
        told = [f"loses {plural(lost, 'step')} to {' and '.join(burdens)}"] if lost else []
        told += [
            f"may add {plural(steps, 'step')} for {what}" for what, steps in sources if steps > 0
        ]
        return "".join(f", and {each}" for each in told)

    def _why_futile(self, seat: int, symbol: int) -> str:
        player, cards = self.state.seats[seat], list(self.settings.cards.values())
        monster = self.state.monster[player.cell]
        if symbol == RUNNER and cards[monster].no_flight:
            return f", but there is no fleeing from the {self._card(monster)}"
        if symbol < SWORDS:
            return ""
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

    def absorb(self, seat: int, biter: int, card: int) -> str:
        stopped = f"{self._who(seat)} shrugs it off"
        if card != NOTHING:
            stopped = f"{self._who(seat)}'s {self._card(card)} stops it"
        return f"The {self._card(biter)} bites, but {stopped}."

    def respin(self, seat: int, card: int) -> str:
        return f"{self._who(seat)} takes that spin back{self._by_means_of(card)}."

    def peek(self, seat: int, cell: int, card: int) -> str:
        return (
            f"{self._who(seat)} peeks at the card on {self._cell(cell)}{self._by_means_of(card)}: "
            f"{glimpse_in_words(self.settings, self.state.glimpsed[cell])}. It stays face down."
        )

    def _by_means_of(self, card: int) -> str:
        return "" if card == NOTHING else f", with the {self._card(card)}"

    def discard(self, seat: int, card: int) -> str:
        return f"The {self._card(card)} is used up."

    def caught(self, seat: int, trap: int, turns: int) -> str:
        missed = plural(turns, "turn")
        return f"The {self._card(trap)} holds {self._who(seat)}, who must miss {missed}."

    def miss(self, seat: int, turns: int) -> str:
        more = f", with {turns} more to miss" if turns else ""
        return f"{self._who(seat)} misses this turn{more}."

    def wound(self, seat: int, monster: int, lives: int) -> str:
        return f"The {self._card(monster)} is hit, and has {_lives(lives)} left."

    def kill(self, seat: int, monster: int, weapon: int) -> str:
        kills = f"{self._who(seat)} kills the {self._card(monster)}"
        if weapon == NOTHING:
            return f"{kills} with their own weapon."
        spent = "" if self.state.seats[seat].hand[weapon] else ", which is used up"
        return f"{kills} with the {self._card(weapon)}{spent}."

    def death(self, seat: int, character: int, monster: int) -> str:
        is_trap = list(self.settings.cards.values())[monster].kind == "trap"
        fate = "killed" if is_trap else "eaten"
        return f"{self._character(character)} is {fate} by the {self._card(monster)}."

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


def glimpse_in_words(settings: Settings, card: int) -> str:
    if card >= FIRST_FRIEND:
        return list(settings.character_names().values())[card - FIRST_FRIEND]
    return list(settings.card_names().values())[card]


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
