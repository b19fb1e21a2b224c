"""Absorbs, respins, peeks, move bonuses and traps: the rules that the published game lacks."""

from tests.reference.zombies_position import Position

PEEK_STEPS = 4


class Effects(Position):
    """A part of `House`, which tells the events, asks the questions and keeps the counts."""

    # Absorbs, respins and peeks

    def sources(self, player, charge):
        """What could pay for one, in the order in which it is spent. None is the character."""
        own = [None] if player.own_spent[charge] < self.ability(player, charge) else []
        cards = [card for card in self.cards if player.hand.left(card, charge)]
        return own + sorted(cards, key=lambda card: self.kind(card) != "gear")

    def pay(self, player, charge, event, *values):
        source, *others = self.sources(player, charge)
        self.seen[f"{charge} of a {'card' if source else 'character'}"] += 1
        self.seen["several sources"] += bool(others)
        if source is None:
            self.seen["a friend's own effect"] += player.character != player.dealt
            player.own_spent[charge] += 1
        else:
            self.used[source] += 1
            player.hand.spent[source, charge] += 1
        self.tell(event, player, *values, source)
        if source and player.hand.is_exhausted(source):
            self.seen["one of several copies goes"] += player.hand.copies[source] > 1
            self.seen["more than gear goes"] += self.kind(source) != "gear"
            player.hand.discard(source)
            self.tell("discard", player, source)

    def absorbs(self, player, card):
        """Whether the bite of this monster or trap is stopped."""
        if not (self.cards[card]["bite"] and self.sources(player, "absorbs")):
            return False
        self.effects["bites_absorbed"] += 1
        self.seen["trap absorbed"] += self.kind(card) == "trap"
        self.pay(player, "absorbs", "absorb", card)
        return True

    def bite(self, player, card):
        """Whether it was fatal."""
        if not self.absorbs(player, card):
            player.lives = max(0, player.lives - self.cards[card]["bite"])
            self.tell("bite", player, card, player.lives)
        return player.lives == 0

    def spins_again(self, player, monster, symbol):
        """Whether a spin of a fight is void."""
        if symbol == "run" and self.cards[monster.card]["no_flight"]:
            self.effects["flights_denied"] += 1
            self.seen["flight denied"] += 1
            return True
        if not (
            self.sources(player, "respins") and self.choose("spin_again", player, {False, True})
        ):
            return False
        self.effects["spins_taken_again"] += 1
        self.pay(player, "respins", "respin")
        return True

    def within_a_peek(self, player):
        steps = self.board.distances([player.cell])
        return {cell for cell in self.face_down if steps[cell] <= PEEK_STEPS} - self.peeked

    def peek(self, player):
        def cells():
            return self.within_a_peek(player) if self.sources(player, "peeks") else ()

        for cell in self.choices("peek_at", player, cells):
            self.peeked.add(cell)
            self.effects["peeks_taken"] += 1
            self.seen["peek underfoot"] += cell == player.cell
            self.pay(player, "peeks", "peek", cell)

    # Move bonuses

    def count_bonuses(self, player, number, fleeing, cell):
        """Before the survivor moves to `cell`."""
        bonuses = self.move_bonuses(player)
        helps = [source for source, steps in bonuses if steps > 0]
        burdens = [source for source, steps in bonuses if steps < 0]
        self.seen["bonus and burden"] += bool(helps and burdens)
        if helps:
            unaided = self.survivor_walks(player, number, fleeing, aided=False)
            if cell not in {last for last, _ in unaided}:
                self.credit("moves_lengthened", helps)
        if burdens and number > 1:
            self.credit("moves_shortened", [])

    def credit(self, effect, sources):
        self.effects[effect] += 1
        self.seen[effect] += 1
        self.used.update(set(sources) - {None})

    # Traps

    def spring(self, player, trap):
        """Whether it was fatal."""
        self.effects["traps_sprung"] += 1
        self.used[trap] += 1
        if self.cards[trap]["bite"] and self.bite(player, trap):
            self.seen["killed by a trap"] += 1
            return True
        if self.cards[trap]["skips"]:
            self.catch(player, trap)
        return False

    def catch(self, player, trap):
        self.seen["missed turns add up"] += player.skips > 0
        player.skips += self.cards[trap]["skips"]
        self.tell("caught", player, trap, player.skips)

    def miss_turn(self, player):
        player.skips -= 1
        self.effects["turns_missed"] += 1
        self.tell("miss", player, player.skips)
