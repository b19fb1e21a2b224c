"""The events of a game, and the words for them. Each is told just after it has changed the state.

Cells and monsters are numbered as in `rules`. The values of each event, in the order of play:

- `level`: its number. The level has been set up.
- `keep`: the skill, the die. A paladin keeps that die.
- `throw`: only if `dice.count` is over 3. Six values: the dice rolled, in order, and then -1 for
  each that is not there. A paladin's kept die is not among them. The state has not changed yet.
- `roll`: the three dice, in the order rolled, with a paladin's kept one in its skill's place. After
  a `throw` they are its highest three, or two; of equal dice the earlier is kept.
- `reroll`: none. Another `roll` follows, after its `throw` if there is one.
- `totals`: the speed, attack, defence and range totals, once the dice are given.
- `aim`: the new speed and range totals, once a ranger has moved the speed die.
- `walk`: the hero's old cell, the new cell, the speed points spent.
- `strike`: the monster, its cell, the health it has left. At 0 it has been removed.
- `monster_move`: the monster, its old cell, its new cell. Told for every living monster, in the
  order in which they move, even if it stays.
- `attack`: the attackers as a mask, their summed attack, the defence total, the damage (which may
  be more than the hero had left). Told on every turn that does not clear the level.
- `cleared`: the level's number.
- `reward`: the reward taken, as in the decision.
- `death`: the monster counted as the killer. `win`: none. `timeout`: the cause, as the position,
  from 0, of its option in the measure `ending`: 2 `out_of_turns`, 3 `monster_too_tough`,
  4 `monsters_out_of_reach`, 5 `standoff`. One of these three events ends the game.
"""

from collections.abc import Callable, Iterable

from balance.core.game import Event
from balance.games.dungeon.endings import OUT_OF_REACH, STANDOFF, TOO_TOUGH
from balance.games.dungeon.rules import ATTACK, DICE, HEAL, NO_DIE, REWARDS, SPEED
from balance.games.dungeon.settings import DungeonSettings
from balance.native.primitives import bits


def _listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def _place(settings: DungeonSettings, event: Event, cell: int) -> str:
    return str(settings.map_of(event.state.level).place(cell))


def monster_name(settings: DungeonSettings, level: int, monster: int) -> str:
    """Its kind, with its number in the line-up unless it is alone."""
    line_up = settings.line_up(level)
    kind = line_up[monster].kind.replace("_", " ")
    return f"{kind} {monster + 1}" if len(line_up) > 1 else f"the {kind}"


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def hero_figures(event: Event) -> str:
    skills = (f"{name} {value}" for name, value in zip(REWARDS, event.state.skills, strict=False))
    return f"health {event.state.health}, {', '.join(skills)}"


def _level(settings: DungeonSettings, event: Event) -> str:
    (number,) = event.values
    groups: dict[str, list[str]] = {}
    for monster, each in enumerate(settings.line_up(number)):
        figures = (
            f"health {each.health}, speed {each.speed}, attack {each.attack}, "
            f"defence {each.defence}, range {each.range}"
        )
        name, place = monster_name(settings, number, monster), _place(settings, event, each.cell)
        groups.setdefault(figures, []).append(f"{name} on {place}")
    monsters = "; ".join(f"{_listed(names)}, with {figures}" for figures, names in groups.items())
    return (
        f"Level {number}, on map {settings.levels[str(number)].map}. The hero is on "
        f"{_place(settings, event, event.state.position.hero)}, with {hero_figures(event)}. "
        f"Waiting: {monsters}."
    )


def _class_name(settings: DungeonSettings) -> str:
    return settings.hero.hero_class.replace("_", " ")


def _keep(settings: DungeonSettings, event: Event) -> str:
    skill, die = event.values
    return f"The {_class_name(settings)} keeps last turn's {die} on {REWARDS[skill]}."


def _throw(settings: DungeonSettings, event: Event) -> str:
    return f"The hero rolls {_listed(str(die) for die in event.values if die != NO_DIE)}."


def _roll(settings: DungeonSettings, event: Event) -> str:
    rolled = [str(die) for at, die in enumerate(event.values) if at != event.state.kept]
    if settings.dice.count == DICE:
        return f"The hero rolls {_listed(rolled)}."
    return f"The highest {'three' if len(rolled) == DICE else 'two'} are kept: {_listed(rolled)}."


def _reroll(settings: DungeonSettings, event: Event) -> str:
    return f"The {_class_name(settings)} takes the dice up again."


def _totals(settings: DungeonSettings, event: Event) -> str:
    skills, given = event.state.skills, event.state.given
    sums = (f"{REWARDS[s]} {skills[s]} + {given[s]} = {event.values[s]}" for s in range(DICE))
    return f"Totals: {', '.join(sums)}."


def _aim(settings: DungeonSettings, event: Event) -> str:
    speed, reach = event.values
    return (
        f"The {_class_name(settings)} moves the speed die to range: speed {speed}, range {reach}."
    )


def _walk(settings: DungeonSettings, event: Event) -> str:
    origin, cell, cost = event.values
    return (
        f"The hero walks from {_place(settings, event, origin)} to "
        f"{_place(settings, event, cell)}, for {cost} speed."
    )


def _strike(settings: DungeonSettings, event: Event) -> str:
    monster, cell, health = event.values
    state = event.state
    name, cost = (
        monster_name(settings, state.level, monster),
        settings.line_up(state.level)[monster],
    )
    result = f"It has health {health} left." if health else "It dies."
    return (
        f"The hero strikes {name} on {_place(settings, event, cell)}, for {cost.defence} of "
        f"{state.points[ATTACK] + cost.defence} attack. {result}"
    )


def _monster_move(settings: DungeonSettings, event: Event) -> str:
    monster, origin, cell = event.values
    name = _sentence(monster_name(settings, event.state.level, monster))
    here, there = _place(settings, event, origin), _place(settings, event, cell)
    away = settings.range_between(event.state.level, cell, event.state.position.hero)
    moves = f"stays on {here}" if origin == cell else f"moves from {here} to {there}"
    return f"{name} {moves}, at range {away} from the hero."


def _attack(settings: DungeonSettings, event: Event) -> str:
    monsters, attack, defence, damage = event.values
    if not monsters:
        return "No monster has the hero in range and in sight."
    names = [monster_name(settings, event.state.level, monster) for monster in bits(monsters)]
    result = f"{damage} damage, leaving health {event.state.health}" if damage else "no damage"
    verb = "attack" if len(names) > 1 else "attacks"
    return _sentence(f"{_listed(names)} {verb}: {attack} against defence {defence}, so {result}.")


def _reward(settings: DungeonSettings, event: Event) -> str:
    (reward,) = event.values
    if reward == HEAL:
        return f"As the reward, the hero heals, and has health {event.state.health}."
    return f"As the reward, {REWARDS[reward]} rises to {event.state.skills[reward]}."


def _death(settings: DungeonSettings, event: Event) -> str:
    killer = monster_name(settings, event.state.level, event.values[0])
    return f"The hero dies on level {event.state.level}, killed by {killer}."


def _timeout(settings: DungeonSettings, event: Event) -> str:
    (cause,), state, top = event.values, event.state, max(settings.dice.numbers)
    told = "The turn limit is reached with the hero still alive."
    idle = f"The hero has not struck for {state.idle_turns} turns"
    if cause == TOO_TOUGH:
        line_up = settings.line_up(state.level)
        toughest = max(bits(state.position.alive), key=lambda monster: line_up[monster].defence)
        return (
            f"{told} The hero cannot wound {monster_name(settings, state.level, toughest)}: its "
            f"defence is {line_up[toughest].defence}, and the attack total is at most "
            f"{state.skills[ATTACK] + top}."
        )
    if cause == OUT_OF_REACH:
        speed = state.skills[SPEED] + top
        return f"{told} {idle}, and the most speed, {speed}, would bring no monster within reach."
    if cause == STANDOFF:
        return f"{told} It is a standoff. {idle}, though a monster is within reach of a good roll."
    return told


EVENTS: dict[str, str | Callable[[DungeonSettings, Event], str]] = {
    "level": _level,
    "keep": _keep,
    "throw": _throw,
    "roll": _roll,
    "reroll": _reroll,
    "totals": _totals,
    "aim": _aim,
    "walk": _walk,
    "strike": _strike,
    "monster_move": _monster_move,
    "attack": _attack,
    "cleared": "Level {} is cleared.",
    "reward": _reward,
    "death": _death,
    "win": "The hero has cleared the dungeon.",
    "timeout": _timeout,
}
