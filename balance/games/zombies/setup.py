"""Setting up: the characters are dealt, and the cards spread face down.

Every character and every copy of a card draws with a key of its own, so that two decks which
differ by a card are laid out alike but for that card and any that it displaces.
"""

from balance.core.chance import random_bits
from balance.games.zombies.cells import MOST_CELLS, NOTHING, add
from balance.games.zombies.helpers import is_among
from balance.games.zombies.rules import FIRST_FRIEND, Rules, SpreadRules
from balance.games.zombies.state import Play
from balance.native.primitives import bit, bits, copy, inline, mix, scale, tell
from balance.native.records import Record, row
from balance.native.rows import Row


class _Taken(Record):
    cells: Row[bool] = row(bool, MOST_CELLS)


def set_up(game: Play) -> None:
    state, rules = game.state, game.rules
    copy(state.open_right, rules.board.open_right)
    copy(state.open_down, rules.board.open_down)
    state.monsters_left = rules.monsters
    hidden = _deal(game)
    luck, taken = random_bits(game.setup), _Taken()
    for spread in rules.spreads:
        for index in range(len(spread.cards)):
            card = spread.cards[index]
            if card < FIRST_FRIEND or is_among(hidden, card - FIRST_FRIEND):
                _lay(game, taken, spread, card, luck ^ spread.keys[index])
    tell(game, "set_up")


def _deal(game: Play) -> int:
    """Seat the characters, and return those left over, a bit for each."""
    rules, left, luck = game.rules, game.rules.undealt, random_bits(game.setup)
    for seat in range(game.seats):
        character = rules.seated[seat] if seat < len(rules.seated) else _draw(rules, left, luck)
        left &= ~bit(character)
        player = game.state.seats[seat]
        player.character = player.first_character = character
        player.lives = rules.characters[character].lives
        player.cell = rules.board.starts[seat % len(rules.board.starts)]
        game.state.survivors |= bit(seat)
    return left


@inline
def _draw(rules: Rules, characters: int, luck: int) -> int:
    """The character whose lot is lowest."""
    drawn, lowest = NOTHING, 0
    for character in bits(characters):
        lot = mix(luck, rules.characters[character].key)
        if (drawn == NOTHING) | (lot < lowest):
            drawn, lowest = character, lot
    return drawn


@inline
def _lay(game: Play, taken: _Taken, spread: SpreadRules, card: int, key: int) -> None:
    """Draw cells until one is free. The settings have checked that one always is."""
    attempt = 0
    while True:
        cell = spread.cells[scale(mix(key, attempt), len(spread.cells))]
        if not taken.cells[cell]:
            taken.cells[cell] = True
            add(game.state.face_down, cell)
            game.hidden.cards[cell] = card
            return
        attempt += 1
