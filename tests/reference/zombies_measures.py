"""What a designer is told about a finished game of Zombies in the House."""


def ending(game):
    if game.ending == "drove_off":
        return "everyone_escaped" if len(aboard(game)) == len(game.players) else "some_escaped"
    if game.ending == "all_eaten":
        return "eaten_after_finding" if {"key", "can"} <= set(game.found_on) else "eaten_searching"
    return cause_of_stalemate(game) if game.ending == "out_of_rounds" else game.ending


def cause_of_stalemate(game):
    """As docs/zombies.md defines it; the rules of the game do not."""
    held = game.delivered.union(*(player.hand for player in game.survivors()))
    lacking = {"key", "can"} - {game.kind(card) for card in held}
    for cell, monster in game.monsters.items():
        under = [card for hand in game.belongings.get(cell, {}).values() for card in hand]
        under += filter(None, [game.face_down.get(cell)])
        if game.kind(monster.card) == "boss" and (
            any(game.kind(card) in lacking for card in under)
            or (not lacking and cell in game.board.truck)
            or game.settings["kill_all_monsters"] == "needed"
        ):
            return "blocked_by_boss"
    connected = game.board.distances(game.board.truck, sealed=game.sealed)
    cut_off = any(player.cell not in connected for player in game.survivors())
    return "sealed_in" if cut_off else "out_of_time"


def aboard(game):
    if game.ending != "drove_off":
        return []
    return [player for player in game.survivors() if game.is_clear_truck(player.cell)]


def effects_counted(game):
    """Those that some card or character has, even one that is left in the box."""
    holders = [*game.cards.values(), *game.settings["characters"].values()]

    def figures(name):
        return [each.get(name, 0) for each in holders]

    possible = {
        "bites_absorbed": any(figures("absorbs")),
        "spins_taken_again": any(figures("respins")),
        "peeks_taken": any(figures("peeks")),
        "moves_lengthened": max(figures("move_bonus")) > 0,
        "moves_shortened": min(figures("move_bonus")) < 0,
        "traps_sprung": "trap" in figures("kind"),
        "turns_missed": any(figures("skips")),
        "flights_denied": any(figures("no_flight")),
    }
    return [effect for effect in possible if possible[effect]]


def measures(game):
    """By column name. What is left out did not happen."""
    deaths = sorted((each.death for each in game.players if each.death), key=lambda d: d.turn)
    found = {"outcome": game.outcome, "ending": ending(game)}
    found |= {"turns": game.turns, "rounds": game.round}
    found |= {"players_eaten": len(deaths), "fights": game.fight_cells.total()}
    if deaths:
        found["first_death_turn"] = deaths[0].own_turn
    for kind in {"key", "can"} & set(game.found_on):
        found[f"{kind}_turn"] = game.found_on[kind]
    for card in game.cards:
        found |= {f"found.{card}": game.found[card], f"used.{card}": game.used[card]}
    found |= {f"effects.{effect}": game.effects[effect] for effect in effects_counted(game)}
    for player in game.players:
        seat, character, death = player.seat + 1, player.dealt, player.death
        found[f"death_chance.{seat}"] = int(bool(death))
        found[f"escape_chance.{seat}"] = int(player in aboard(game))
        found[f"character_death_chance.{character}"] = int(bool(death))
        found[f"character_win_rate.{character}"] = int(game.outcome == "win")
        if death:
            found[f"death_turn.{seat}"] = death.own_turn
            found[f"time_eliminated.{seat}"] = game.turns - death.turn
            found[f"character_death_turn.{character}"] = death.own_turn
            found[f"killer.{character}"] = death.killer
    return found
