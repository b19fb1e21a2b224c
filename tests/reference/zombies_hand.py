"""The cards that one survivor holds, and what has been spent of them."""

from collections import Counter

CHARGES = ("absorbs", "respins", "peeks")
SPENDABLE = ("uses", *CHARGES)


class Hand:
    """Copies of a card pool what they have spent, as if it were heaped on as few as possible."""

    def __init__(self, cards, held=()):
        self.cards = cards
        self.copies = Counter(held)
        self.spent = Counter()
        """By card and figure, from all the copies together."""

    def __iter__(self):
        return iter(+self.copies)

    def __bool__(self):
        return self.copies.total() > 0

    def when_new(self, card, figure):
        """What one copy is good for. A card with no `uses` is used up, if at all, by the first."""
        return self.cards[card].get(figure) or int(figure == "uses")

    def left(self, card, figure):
        return self.copies[card] * self.when_new(card, figure) - self.spent[card, figure]

    def most_used(self, card):
        """What has been spent of that copy."""
        return {each: min(self.spent[card, each], self.when_new(card, each)) for each in SPENDABLE}

    def least_used(self, card):
        return {
            each: max(0, self.when_new(card, each) - self.left(card, each)) for each in SPENDABLE
        }

    def add(self, card, spent):
        self.copies[card] += 1
        self.spent.update({(card, figure): count for figure, count in spent.items()})

    def remove(self, card, spent):
        self.copies[card] -= 1
        self.spent.subtract({(card, figure): count for figure, count in spent.items()})

    def discard(self, card):
        self.remove(card, self.most_used(card))

    def is_used_up(self, card):
        return self.spent[card, "uses"] >= self.when_new(card, "uses")

    def is_exhausted(self, card):
        """Whether a copy has to go for having no absorbs, respins or peeks left."""
        figures = self.cards[card]
        only_peeks = figures["kind"] == "gear" and figures["peeks"] and not figures["move_bonus"]
        goes = figures["absorbs"] or figures["respins"] or only_peeks
        if not goes or figures["kind"] in ("key", "can"):
            return False
        return all(self.spent[card, charge] >= figures[charge] for charge in CHARGES)

    def use(self, card):
        """As the kit, planks or weapon that it is."""
        self.spent[card, "uses"] += 1
        if self.is_used_up(card):
            self.discard(card)

    def give(self, card, receiver):
        spent = self.least_used(card)
        self.remove(card, spent)
        receiver.add(card, spent)
        return receiver.pool()

    def collect(self, dropped):
        self.copies += dropped.copies
        self.spent += dropped.spent
        return self.pool()

    def pool(self):
        """Part-spent copies that meet may add up to a spent one. Returns how many went."""
        before = self.copies.total()
        for card in self:
            while self.is_used_up(card) or self.is_exhausted(card):
                self.discard(card)
        return before - self.copies.total()
