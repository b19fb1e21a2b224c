"""What a designer is told about a finished game of Zombies in the House."""


def endings(game):
    """The endings that fit. The rules do not say how a stalemate's cause is to be judged."""
    if game.ending == "drove_off":
        everyone = len(aboard(game)) == len(game.players)
        return {"everyone_escaped" if everyone else "some_escaped"}
    if game.ending == "all_eaten":
        found = {"key", "can"} <= set(game.found_on)
        return {"eaten_after_finding" if found else "eaten_searching"}
    if game.ending != "out_of_rounds":
        return {game.ending}
    possible = {"out_of_time"}
    if any(game.kind(monster.card) == "boss" for monster in game.monsters.values()):
        possible.add("blocked_by_boss")
    if game.sealed:
        possible.add("sealed_in")
    return possible


def aboard(game):
    if game.ending != "drove_off":
        return []
    return [player for player in game.survivors() if game.is_clear_truck(player.cell)]


def measures(game):
    """By column name, all but the ending. What is left out did not happen."""
    deaths = sorted((each.death for each in game.players if each.death), key=lambda d: d.turn)
    found = {"outcome": game.outcome, "turns": game.turns, "rounds": game.round}
    found |= {"players_eaten": len(deaths), "fights": game.fight_cells.total()}
    if deaths:
        found["first_death_turn"] = deaths[0].own_turn
    for kind in {"key", "can"} & set(game.found_on):
        found[f"{kind}_turn"] = game.found_on[kind]
    for card in game.cards:
        found |= {f"found.{card}": game.found[card], f"used.{card}": game.used[card]}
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
