"""What a survivor does both in their turn and in a fight: spin, move, lay planks and heal."""

from balance.core.chance import below
from balance.games.zombies.cells import NOTHING, add, remove
from balance.games.zombies.decisions import HEAL, MOVE, SEAL
from balance.games.zombies.effects import count_bonuses
from balance.games.zombies.hands import use
from balance.games.zombies.helpers import card_of, holds
from balance.games.zombies.rules import KIT, PLANKS
from balance.games.zombies.state import Play
from balance.games.zombies.walks import survivor_ends
from balance.native.primitives import inline, read_only, tell

TO_MOVE, TO_FIGHT, TO_FLEE, TO_BREAK, FOR_MONSTERS = range(5)
"""What a spin is for."""


@inline
def spin(game: Play, seat: int, purpose: int) -> int:
    """Spin, and return the symbol; the number is left in `state.number`."""
    state, rules = game.state, game.rules
    arrow = below(game.dice, len(rules.number_at))
    state.spins += 1
    state.number = rules.number_at[arrow]
    tell(game, "spin", seat, purpose, state.number, rules.symbol_at[arrow])
    return rules.symbol_at[arrow]


def move(game: Play, seat: int, fleeing: bool) -> bool:
    """Spin, walk and lay planks. False if the survivor stays put."""
    state = game.state
    spin(game, seat, TO_FLEE if fleeing else TO_MOVE)
    shown = read_only(state)
    able = survivor_ends(
        game.rules, shown, state.walk, state.moves, seat, state.number, fleeing, True
    )
    cell = MOVE(game, seat) if able else NOTHING
    if cell == NOTHING:
        tell(game, "stay", seat, fleeing)
        return False
    if game.rules.has_move_bonus:
        count_bonuses(game, seat, cell)
    state.seats[seat].cell = cell
    tell(game, "move", seat, state.walk.origin, cell, fleeing)
    while holds(game, seat, PLANKS):
        opening = SEAL(game, seat)
        if opening == NOTHING:
            break
        _seal(game, seat, opening)
    return True


def _seal(game: Play, seat: int, opening: int) -> None:
    state, edge = game.state, game.rules.board.openings[opening]
    card = card_of(game, seat, PLANKS)
    use(game, seat, card)
    remove(state.open_right if edge.across else state.open_down, edge.first)
    state.planks_down += 1
    state.walk.laid[state.walk.planks_laid] = opening
    state.walk.planks_laid += 1
    tell(game, "seal", seat, opening, card)


def try_planks(game: Play, seat: int, opening: int, broken: bool) -> None:
    """Settle either side's attempt on the planks. Broken planks leave the game."""
    state, edge = game.state, game.rules.board.openings[opening]
    if broken:
        add(state.open_right if edge.across else state.open_down, edge.first)
        state.planks_down -= 1
    tell(game, "break", seat, opening, broken)


@inline
def offer_kits(game: Play, seat: int) -> None:
    if holds(game, seat, KIT):
        _use_kits(game, seat)


def _use_kits(game: Play, seat: int) -> None:
    survivor = game.state.seats[seat]
    character = game.rules.characters[survivor.character]
    while holds(game, seat, KIT) and survivor.lives < character.most_lives:
        card = HEAL(game, seat)
        if card == NOTHING:
            return
        use(game, seat, card)
        healed = survivor.lives + game.rules.cards[card].heals * character.lives_per_kit
        survivor.lives = min(healed, character.most_lives)
        tell(game, "heal", seat, card, survivor.lives)
