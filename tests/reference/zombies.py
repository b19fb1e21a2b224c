"""Zombies in the House, played the slow and obvious way."""

import itertools
from collections import Counter

from tests.reference.zombies_effects import Effects
from tests.reference.zombies_position import (
    GROUPS,
    Death,
    Friend,
    Monster,
    Player,
    allowed_cells,
    face_down_cards,
)


class GameOver(Exception):
    pass


class House(Effects):
    """The order of play."""

    def __init__(self, settings, table):
        super().__init__(settings)
        self.table = table
        self.turns = self.round = self.spins = 0
        self.outcome = self.ending = None
        self.found, self.used, self.found_on = Counter(), Counter(), {}
        self.fight_cells, self.death_cells = Counter(), Counter()
        self.effects = Counter()
        self.seen = Counter()
        """How often each of the rarer rules has applied."""

    def tell(self, name, player, *values):
        self.seen[name] += 1
        self.table.tell(self, name, (player.seat, *values))

    def choose(self, name, player, options):
        return self.table.choose(self, name, player.seat, options)

    def choices(self, name, player, options):
        """Ask again and again, until the answer is nothing."""
        return iter(lambda: self.choose(name, player, {None, *options()}), None)

    def spin(self, player, purpose):
        self.spins += 1
        number, symbol = self.table.spin(self.settings["spinner"].values())
        self.tell("spin", player, purpose, number, symbol)
        return number, symbol

    def play(self):
        self.set_up()
        try:
            for self.round in range(1, self.settings["max_rounds"] + 1):  # noqa: B020
                for player in self.players:
                    self.take_turn(player)
            self.end("timeout", "out_of_rounds")
        except GameOver:
            return self

    def set_up(self):
        dealt, self.face_down = self.table.deal(self.settings, self.board)
        for seat, (character, cell) in enumerate(zip(dealt, itertools.cycle(self.board.starts))):
            lives = self.settings["characters"][character]["lives"]
            self.players.append(Player(seat, character, character, lives, cell, self.new_hand()))
        self.table.tell(self, "set_up", ())

    def end(self, outcome, ending):
        self.outcome, self.ending = outcome, ending
        self.seen[ending] += 1
        self.table.tell(self, "end", (outcome,))
        raise GameOver

    def check_end(self):
        if not self.survivors():
            self.end("loss", "all_eaten")
        brought = set(self.delivered)
        for player in self.survivors():
            if self.is_clear_truck(player.cell):
                if self.settings["delivery"] == "left":
                    self.deliver(player)
                brought |= self.delivered | self.held(player, "key", "can")
        needed = {self.first(brought, "key"), self.first(brought, "can")}
        rule = self.settings["kill_all_monsters"]
        if None not in needed and not (rule == "needed" and self.monsters_left()):
            self.used.update(needed)
            self.end("win", "drove_off")
        if rule == "enough" and not self.monsters_left():
            self.end("win", "monsters_killed")

    def deliver(self, player):
        for kind in "key", "can":
            card = self.first(player.hand, kind)
            if card and not self.first(self.delivered, kind):
                player.hand.discard(card)
                self.delivered.add(card)
                self.tell("deliver", player, card)

    def take_turn(self, player):
        self.turns += 1
        player.own_turns += 1
        self.spins, player.sheltered = 0, False
        self.table.begin_turn(self.turns, player.seat, self.round)
        if player.death:
            self.monster_turn(player)
            self.check_end()
            return
        if player.skips:
            self.miss_turn(player)
            return
        self.free_actions(player)
        self.peek(player)
        if not self.break_planks(player) and self.move(player):
            self.arrive(player)
        self.check_end()
        if not (player.death or player.sheltered):
            self.free_actions(player)

    # Survivors

    def free_actions(self, player):
        self.heal(player)
        for receiver in self.neighbours(player):
            self.receiver, before = receiver, player.hand.copies.total()
            for card in self.choices("give", player, lambda: player.hand):
                self.hand_over(player, receiver, card)
            if player.hand.copies.total() < before:
                self.check_end()

    def hand_over(self, player, receiver, card):
        self.seen["gift of a used card"] += any(player.hand.least_used(card).values())
        self.seen["gift of the fresher copy"] += player.hand.least_used(
            card
        ) != player.hand.most_used(card)
        self.seen["gift to one who is caught"] += receiver.skips > 0
        self.seen["used copies merge"] += player.hand.give(card, receiver.hand)
        self.seen["gift on a shared cell"] += player.cell == receiver.cell
        self.tell("give", player, receiver.seat, card)

    def spend(self, player, card):
        player.hand.use(card)
        self.used[card] += 1

    def heal(self, player):
        def kits():
            return self.held(player, "kit") if player.lives < self.most_lives(player) else ()

        for card in self.choices("heal", player, kits):
            self.spend(player, card)
            healed = player.lives + self.cards[card]["heals"] * self.ability(
                player, "lives_per_kit"
            )
            player.lives = min(healed, self.most_lives(player))
            self.seen["healing capped"] += healed > player.lives
            self.tell("heal", player, card, player.lives)

    def break_planks(self, player):
        """Whether the player spends the turn on planks."""
        armed = self.weapons(player, "melee") or self.weapons(player, "firearm")
        grenades = self.held(player, "grenade")
        beside = {edge for edge in self.sealed if player.cell in edge and (armed or grenades)}
        opening = self.choose("break_planks", player, {None, *beside})
        if opening is None:
            return False
        grenade = self.choose("blast", player, grenades | ({None} if armed else set()))
        if grenade:
            self.spend(player, grenade)
            self.tell("blast", player, opening, grenade)
        broken = grenade or self.weapons(player, self.spin(player, "planks")[1])
        self.attempt(player, opening, bool(broken))
        return True

    def attempt(self, player, opening, broken):
        if broken:
            self.sealed.remove(opening)
            self.seen[f"planks broken by {'a monster' if player.death else 'a survivor'}"] += 1
        self.tell("break", player, opening, broken)

    def move(self, player, fleeing=False):
        """Spin, move and lay planks; False if the survivor has stayed put."""
        number, _ = self.spin(player, "flight" if fleeing else "move")
        walks = self.survivor_walks(player, number, fleeing)
        options = {cell for cell, _ in walks}
        if not options or (self.settings["may_stay"] and not fleeing):
            options.add(None)
        origin, cell = player.cell, self.choose("move", player, options)
        if cell is None:
            self.seen["nowhere to flee"] += fleeing
            self.tell("stay", player, fleeing)
            return False
        self.seen["shared truck cell"] += cell != origin and any(
            each.cell == cell for each in self.survivors()
        )
        self.seen["round trip"] += cell == origin
        self.count_bonuses(player, number, fleeing, cell)
        player.cell = cell
        self.tell("move", player, origin, cell, fleeing)
        self.lay_planks(player, [crossed for last, crossed in walks if last == cell])
        return True

    def lay_planks(self, player, routes):
        laid = set()

        def sealable():
            possible = [route for route in routes if laid <= route and self.held(player, "planks")]
            return set().union(*possible) - laid

        for opening in self.choices("seal", player, sealable):
            card = self.first(player.hand, "planks")
            self.spend(player, card)
            laid.add(opening)
            self.sealed.add(opening)
            self.seen["two planks in one move"] += len(laid) == 2
            self.tell("seal", player, opening, card)

    def arrive(self, player):
        """Meet whatever the cell holds, and then whatever each flight leads to."""
        while self.meet(player) == "fled":
            self.seen["chained fight"] += player.cell in self.monsters

    def meet(self, player):
        cell = player.cell
        things = (cell in each for each in (self.monsters, self.belongings, self.face_down))
        self.seen["several things on a cell"] += sum(things) > 1
        if cell in self.monsters and (result := self.fight(player)) != "killed":
            return result
        if cell in self.belongings:
            self.collect(player, cell)
        if cell in self.face_down:
            card = self.face_down[cell]
            self.reveal(player, cell)
            if self.kind(card) == "trap" and self.spring(player, card):
                return self.die(player, card)
        return self.fight(player) if cell in self.monsters else "done"

    def collect(self, player, cell):
        for _, dropped in sorted(self.belongings.pop(cell).items()):
            self.seen["used cards collected"] += dropped.spent.total() > 0
            self.seen["used copies merge"] += player.hand.collect(dropped)
        self.tell("collect", player, cell)

    def reveal(self, player, cell):
        card = self.face_down.pop(cell)
        self.peeked.discard(cell)
        if isinstance(card, Friend):
            player.friends.add(card.character)
            self.tell("rescue", player, cell, card.character)
            return
        self.found[card] += 1
        self.found_on.setdefault(self.kind(card), self.turns)
        if self.kind(card) in GROUPS["monsters"]:
            self.monsters[cell] = Monster(card, self.cards[card].get("lives", 1))
        elif self.kind(card) != "trap":
            player.hand.add(card, spent={})
        self.tell("reveal", player, cell, card)

    # Fights

    def fight(self, player):
        """Returns how it ended: killed, fled or died."""
        monster = self.monsters[player.cell]
        self.used[monster.card] += 1
        self.fight_cells[player.cell] += 1
        self.tell("fight", player, player.cell, monster.card)
        while True:
            if self.spins >= self.settings["max_spins"]:
                self.end("timeout", "endless_fight")
            self.heal(player)
            if explosive := self.choose("throw", player, {None, *self.explosives(player, monster)}):
                self.seen["boss killed"] += self.kind(monster.card) == "boss"
                self.spend(player, explosive)
                return self.kill(player, monster, explosive)
            _, symbol = self.spin(player, "fight")
            if self.spins_again(player, monster, symbol):
                continue
            if symbol == "run" and self.move(player, fleeing=True):
                return "fled"
            if symbol == "bite" and self.bite(player, monster.card):
                return self.die(player, monster.card)
            if self.weapons(player, symbol) and self.kind(monster.card) != "boss":
                if monster.lives == 1:
                    return self.kill(player, monster, self.wield(player, symbol))
                monster.lives -= 1
                self.tell("wound", player, monster.card, monster.lives)

    def wield(self, player, symbol):
        """The weapon that makes a kill: one that lasts, or else the one least missed.

        The rules leave this to the player. Equal cards take turns, so that none is favoured.
        """
        weapons = self.weapons(player, symbol)
        if None in weapons:
            return None
        fitting = [card for card in self.cards if card in weapons]
        lasting = [card for card in fitting if not self.wears_out(card)]
        equals = lasting or [card for card in fitting if self.kind(card) == symbol] or fitting
        weapon = equals[self.monsters_left() % len(equals)]
        self.used[weapon] += 1
        if self.wears_out(weapon):
            player.hand.use(weapon)
            self.seen["weapon worn"] += 1
        return weapon

    def kill(self, player, monster, weapon):
        del self.monsters[player.cell]
        self.tell("kill", player, monster.card, weapon)
        return "killed"

    def die(self, player, killer):
        self.death_cells[player.cell] += 1
        self.tell("death", player, player.character, killer)
        self.seen["died with turns to miss"] += player.skips > 0
        self.forget_character(player)
        if player.friends:
            player.character = self.choose("friend", player, player.friends)
            player.friends.remove(player.character)
            player.lives, player.sheltered = self.ability(player, "lives_when_rescued"), True
            self.tell("take_over", player, player.character, player.lives)
            return "died"
        player.death = Death(self.turns, player.own_turns, killer)
        if player.hand:
            self.seen["belongings merge"] += player.cell in self.belongings
            self.belongings.setdefault(player.cell, {})[player.seat] = player.hand
        player.hand = self.new_hand()
        self.tell("change_sides", player, player.cell)
        return "died"

    def forget_character(self, player):
        player.skips, player.own_spent = 0, Counter()

    # Eaten players

    def monster_turn(self, player):
        besieged = {edge for edge in self.sealed if any(cell in self.monsters for cell in edge)}
        if opening := self.choose("monster_break", player, {None, *besieged}):
            self.attempt(player, opening, self.spin(player, "planks")[1] == "bite")
            return
        number, _ = self.spin(player, "monsters")
        origin = self.choose("monster", player, {None, *self.monsters})
        moves = self.monster_moves(origin, number) if origin else ()
        cell = self.choose("monster_move", player, {None, *moves})
        if cell is None:
            self.tell("pass", player)
            return
        monster = self.monsters[cell] = self.monsters.pop(origin)
        self.tell("monster_move", player, monster.card, origin, cell)
        self.seen["monster frees a truck cell"] += self.is_clear_truck(origin) and any(
            each.cell == origin for each in self.survivors()
        )
        self.check_end()
        if seats := {each.seat for each in self.survivors() if each.cell == cell}:
            victim = self.players[self.choose("victim", player, seats)]
            self.seen["attack"] += 1
            if self.fight(victim) == "fled":
                self.arrive(victim)


class RandomTable:
    def __init__(self, rng):
        self.rng = rng

    def deal(self, settings, board):
        characters, dealt = settings["characters"], list(settings["seats"])
        spare = [key for key in characters if characters[key]["in_play"] and key not in dealt]
        dealt += self.rng.sample(spare, settings["players"] - len(dealt))
        cards = face_down_cards(settings, dealt)
        zones = {card: allowed_cells(settings, board, card) for card in dict.fromkeys(cards)}
        laid = {}
        for card in sorted(cards, key=lambda card: len(zones[card])):
            laid[self.rng.choice(sorted(zones[card] - set(laid)))] = card
        return dealt, laid

    def spin(self, sectors):
        (sector,) = self.rng.choices(list(sectors), [each["degrees"] for each in sectors])
        return sector["number"], sector["symbol"]

    def choose(self, game, name, seat, options):
        return self.rng.choice(sorted(options, key=str))

    def tell(self, game, name, values):
        pass

    def begin_turn(self, turn, seat, round):
        pass


def play_random_game(settings, rng):
    """Play a whole game with random choices, and return its length in turns."""
    return House(settings, RandomTable(rng)).play().turns
