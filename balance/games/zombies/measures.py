"""What each game records about itself.

A player *dies* when their last character does and they change sides. Measures by character go by
the character that the player began as, and are absent when nobody did.
"""

import itertools

from balance.core.measures import ABSENT, LARGEST_VALUE, Axis, Category, Cells, Chance, Number, Time
from balance.games.zombies.endings import ENDINGS, is_aboard
from balance.games.zombies.helpers import first_card
from balance.games.zombies.rules import CAN, KEY
from balance.games.zombies.settings import Settings
from balance.games.zombies.state import Play
from balance.native.primitives import inline, seldom

MEASURES = (
    Category("ending", "How the game ended", "ending", role="ending"),
    Number("players_eaten", "Players eaten", "players", headline=True),
    Time(
        "first_death_turn",
        "Turn of the first death",
        "own turn",
        headline=True,
        role="first_death",
    ),
    Time("death_turn", "Turn of death", "own turn", axis="seat", headline=True, role="death_turn"),
    Chance("death_chance", "Chance of being eaten", axis="seat", role="player_death"),
    Number(
        "time_eliminated",
        "Turns spent eliminated",
        "turns",
        axis="seat",
        optional=True,
        role="time_out_of_play",
    ),
    Chance("escape_chance", "Chance of leaving on the truck", axis="seat"),
    Chance(
        "character_death_chance",
        "Chance of being eaten, by character",
        axis="character",
        optional=True,
        headline=True,
        role="player_death",
    ),
    Time(
        "character_death_turn",
        "Turn of death, by character",
        "own turn",
        axis="character",
        among="character_death_chance",
    ),
    Chance("character_win_rate", "Wins with the character dealt", axis="character", optional=True),
    Category("killer", "What ate the player", "monster", axis="character", role="killer"),
    Time("key_turn", "Turn on which the key is found"),
    Time("can_turn", "Turn on which the can is found"),
    Number("found", "Copies found in a game", "copies", axis="card"),
    Number("used", "Times used in a game (for a monster, fights)", "times", axis="card"),
    Number("fights", "Fights in a game", "fights"),
    Number("effects", "Effects in a game", "times", axis="effect", headline=True),
    Cells("death_cells", "Where characters die"),
    Cells("fight_cells", "Where fights break out"),
)


EFFECTS = {
    "bites_absorbed": "Bites absorbed",
    "spins_taken_again": "Spins taken again",
    "peeks_taken": "Cards peeked at",
    "moves_lengthened": "Moves that needed a bonus",
    "moves_shortened": "Moves with steps lost",
    "traps_sprung": "Traps sprung",
    "turns_missed": "Turns missed",
    "flights_denied": "Flights denied",
}


def effects_in_play(settings: Settings) -> dict[str, str]:
    """Those of `EFFECTS` that some card or character could bring about."""
    bonuses = [card.move_bonus for card in settings.cards.values()]
    bonuses += [character.move_bonus for character in settings.characters.values()]
    can_happen = (
        settings.has_figure("absorbs"),
        settings.has_figure("respins"),
        settings.has_figure("peeks"),
        max(bonuses) > 0,
        min(bonuses) < 0,
        any(card.kind == "trap" for card in settings.cards.values()),
        settings.has_figure("skips"),
        settings.has_figure("no_flight"),
    )
    return dict(itertools.compress(EFFECTS.items(), can_happen))


def _killers(settings: Settings) -> dict[str, str]:
    """Monsters and traps come first among the cards, so each one's position is its card."""
    names, cards = settings.card_names(), settings.cards
    return {key: names[key] for key in cards if cards[key].group in ("monsters", "traps")}


AXES: dict[str, Axis] = {
    "character": Settings.character_names,
    "monster": _killers,
    "effect": effects_in_play,
    "ending": lambda settings: ENDINGS,
}


@inline
def count_find(game: Play, card: int) -> None:
    measures, kind = game.measures, game.rules.cards[card].kind
    measures.found[card] += 1
    if kind == KEY and measures.key_turn == ABSENT:
        measures.key_turn = game.turns
    if kind == CAN and measures.can_turn == ABSENT:
        measures.can_turn = game.turns


@inline
def count_fight(game: Play, cell: int, monster: int) -> None:
    if game.measures.fights < LARGEST_VALUE:  # no measure can go higher
        game.measures.fights += 1
        game.measures.used[monster] += 1
    game.measures.fight_cells[0][cell] += 1


@seldom
def count_effect(game: Play, effect: int) -> None:
    place = game.rules.counted_at[effect]
    game.measures.effects[place] = min(game.measures.effects[place] + 1, LARGEST_VALUE)


@inline
def count_death(game: Play, cell: int) -> None:
    """Any character's, whether or not a friend takes over."""
    game.measures.death_cells[0][cell] += 1


def count_elimination(game: Play, seat: int, killer: int) -> None:
    measures, character = game.measures, game.state.seats[seat].first_character
    own_turns = game.round if seat <= game.seat else game.round - 1
    if measures.players_eaten == 0:
        measures.first_death_turn = own_turns
    measures.players_eaten += 1
    measures.death_turn[seat] = measures.character_death_turn[character] = own_turns
    measures.killer[character] = killer


def count_end(game: Play, won: bool, drove_off: bool) -> None:
    measures, state = game.measures, game.state
    cargo = state.delivered
    for seat in range(game.seats):
        player = state.seats[seat]
        eaten = player.lives == 0
        measures.death_chance[seat] = eaten
        measures.character_death_chance[player.first_character] = eaten
        measures.character_win_rate[player.first_character] = won
        if eaten:
            measures.time_eliminated[seat] = game.turns - player.died_on
        elif drove_off and is_aboard(game, seat):
            measures.escape_chance[seat] = 1
            cargo |= player.held
    if drove_off:
        for kind in (KEY, CAN):
            measures.used[first_card(cargo & game.rules.of_kind[kind])] += 1
