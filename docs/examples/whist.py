"""Whist: partners sit opposite, follow suit if they can, and score their tricks after the sixth."""

import balance
from balance import CARDS, SEATS, Hand, Number, Pile, row, setting

SUITS = ("Clubs", "Diamonds", "Hearts", "Spades")
RANKS = (*"23456789", "10", "Jack", "Queen", "King", "Ace")


class Card(balance.Card):
    suit: int = 0
    rank: int = 0


DECK = {
    f"{rank}_{suit}".lower(): (1, Card(name=f"{rank} of {suit}", suit=s, rank=r))
    for s, suit in enumerate(SUITS)
    for r, rank in enumerate(RANKS, 2)
}


class Settings(balance.with_deck(DECK)):
    players: int = setting(4, "Two pairs of partners.", 4, 4)
    deals: int = setting(4, "Hands in a game.", 1, 16)
    book: int = setting(6, "The tricks of a hand that score nothing.", 0, 12)
    seconds_per_turn: float = setting(4, "To play a card.", 0, 600)


class State(balance.Record):
    trumps: int
    trick: Pile
    led: int
    best: balance.CardId
    taking: int
    taken = row(int, SEATS)


class Hidden(balance.Record):
    pack: Pile


def follows_suit(view, card):
    cards, led = view.rules.cards, view.state.led
    if card not in view.private:
        return False
    if not view.state.trick or cards[card].suit == led:
        return True
    return not any(cards[held].suit == led for held in view.private)


def beats_best(view, card):
    own, best = view.rules.cards[card], view.rules.cards[view.state.best]
    return own.rank > best.rank if own.suit == best.suit else own.suit == view.state.trumps


PLAY = balance.Decision("play", "The card to play to the trick.", CARDS, follows_suit)


def play(game):
    dealer = balance.below(game.setup, 4)
    for _ in range(game.rules.deals):
        deal(game, dealer)
        game.next_seat = dealer = (dealer + 1) % 4
        while game.private[game.next_seat]:
            if not play_trick(game):
                return balance.TIMEOUT
    return None  # the scores decide


def deal(game, dealer):
    pack, state = game.hidden.pack, game.state
    pack.fill(game.rules.cards)
    each = len(pack) // 4
    turned = pack.draw()
    state.trumps = game.rules.cards[turned].suit
    game.private[dealer].add(turned)
    for seat in SEATS:
        state.taken[seat] = 0
        pack.deal(game.private[seat], each - (seat == dealer))
    pack.clear()
    balance.tell(game, "{:seat} deals, and turns up the {:card}.", dealer, turned)


def play_trick(game):
    state = game.state
    for _ in SEATS:
        if not balance.next_turn(game):
            return False
        card = PLAY(game, game.seat)
        if not state.trick:
            state.led = game.rules.cards[card].suit
        if not state.trick or beats_best(game, card):
            state.best, state.taking = card, game.seat
        game.private[game.seat].move(card, state.trick)
    seat = game.next_seat = state.taking
    balance.tell(game, "{:seat} takes the trick.", seat)
    state.trick.clear()
    state.taken[seat] += 1
    tricks = state.taken[seat] + state.taken[(seat + 2) % 4]
    game.measures.points[seat] += tricks > game.rules.book
    game.measures.hands[seat] += tricks == game.rules.book + 1
    return True


def worth(view, card):
    face = view.rules.cards[card]
    return face.rank + 20 * (face.suit == view.state.trumps)


def highest(view):
    return max((c for c in view.private if follows_suit(view, c)), key=lambda c: worth(view, c))


def cheapest_winner(view):
    legal = [card for card in view.private if follows_suit(view, card)]
    if not view.state.trick:
        return max(legal, key=lambda card: view.rules.cards[card].rank)
    winners = [card for card in legal if beats_best(view, card)]
    partner_leads = view.state.taking == (view.seat + 2) % 4
    if winners and not (partner_leads and view.params.trusts):
        return min(winners, key=lambda card: worth(view, card))
    return min(legal, key=lambda card: worth(view, card))


thrifty = balance.Strategy(
    "thrifty", "Wins a trick as cheaply as it can.", params={"trusts": False}, play=cheapest_winner
)
game = balance.Game(
    name="whist",
    competitive=True,
    teams=[(0, 2), (1, 3)],
    scores=["points", "hands"],
    settings=Settings,
    state=State,
    hidden=Hidden,
    private=Hand,
    play=play,
    decisions=[PLAY],
    strategies=[
        balance.Strategy("high", "Always plays its best card.", play=highest),
        thrifty,
        balance.Strategy(
            "partner", "Spares a partner's trick.", base=thrifty, params={"trusts": True}
        ),
    ],
    default_strategy="partner",
    measures=[Number("points", "Points", axis="seat"), Number("hands", "Hands won", axis="seat")],
)
