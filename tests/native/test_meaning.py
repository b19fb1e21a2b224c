"""Users' compiled code gives Python's answer. Each has `n` = 3 and the dice 3, 6, 1, 6, 2."""

import pytest

from tests.native.snippets import Snippet

WRITES_AND_RECORDS = {
    "a write through an alias, beside a comprehension": (
        """
        def second(s):
            return s.seats[1]
        def score(s):
            seat = second(s)
            dice = [die + 1 for die in range(3)]
            seat.tokens[0] += sum(dice)
        ---
        score(s)
        return s.seats[1].tokens[0]""",
        6,
    ),
    "a write in an inner function, beside a comprehension": (
        """
        def score(at):
            s.other[at] = n
            return sum([die for die in s.dice])
        return score(1), s.other[1]""",
        (18, 3),
    ),
    "records made in a loop": (
        """
        best = Seat(health=0)
        for die in s.dice:
            one = Seat()
            one.health = die
            if one.health > best.health:
                best = one
        return best.health""",
        6,
    ),
    "records in a list": (
        """
        def add(seats, health):
            seats.append(Seat(health=health))
        ---
        seats = [Seat(health=die) for die in s.dice]
        for extra in range(n):
            add(seats, 10 * extra)
        return [each.health for each in seats]""",
        [3, 6, 1, 6, 2, 0, 10, 20],
    ),
    "records and their rows returned": (
        """
        def pile(size):
            made = Deck()
            made.size = size
            return made
        def tokens(first):
            made = Seat()
            made.tokens[0] = first
            return made.tokens
        ---
        one, other, a, b = pile(7), pile(8), tokens(1), tokens(2)
        return one.size, other.size, a[0], b[0]""",
        (7, 8, 1, 2),
    ),
    "the round before's record": (
        """
        last, total = Seat(), 0
        for die in s.dice:
            now = Seat()
            now.health = die
            total += now.health * last.health
            last = now
        return total""",
        60 + 18 + 6 + 6 + 12,
    ),
    "a new record's row, looped over while others are made": (
        """
        def made(value):
            return Seat(tokens=[value, value])
        ---
        total = 0
        for at, token in enumerate(made(n).tokens):
            total += token * made(at + 10).tokens[0]
        for one, other in zip(made(1).tokens, made(2).tokens):
            total += one * other * made(100).tokens[1]
        return total""",
        63 + 400,
    ),
    "a record too large for the stack": (
        """
        class Big(Record):
            cells = row(int, 2_000_000)
        ---
        big = Big()
        big.cells[n] = 4
        return big.cells[3] + big.cells[1_999_999]""",
        4,
    ),
    "more records than would fit, each soon done with": (
        """
        class Big(Record):
            cells = row(int, 5000)
        def made(n):
            big = Big()
            big.cells[0] = n
            return big
        ---
        total = 0
        for _ in range(10_000):
            total += made(n).cells[0]
        return total""",
        30_000,
    ),
    "methods, properties and defaults": (
        """
        seat = s.seats[1]
        seat.hit()
        seat.hit(by=n)
        s.best.wounds += 20
        return seat.health, seat.wounds, s.best.alive, Seat().hit(5)""",
        (16, 4, False, 15),
    ),
    "which record it is": (
        """
        me = s.seats[n - 2]
        return [seat == me for seat in s.seats], me in s.seats""",
        ([False, True, False], True),
    ),
    "a record's own length and truth": (
        """
        class Hand(Record):
            size: int
            cards = row(int, 4)
            def __len__(self):
                return self.size
            def __getitem__(self, at):
                return self.cards[at]
            def __contains__(self, card):
                return card in self.cards[: self.size]
        ---
        hand = Hand(size=2, cards=[7, 8, 9])
        return len(hand), hand[1], 9 in hand, bool(hand), not Hand()""",
        (2, 8, False, True, True),
    ),
}

LOOPS_IN_CALLS = {
    "generators": (
        """
        return (
            sum(die for die in s.dice if die > n),
            sum((a * b for a in range(n) for b in range(a)), 100),
            any(die == 6 for die in s.dice),
            all(die > 1 for die in s.dice),
            next((at for at, die in enumerate(s.dice) if die == 6), -1),
            max(sum(a for a in range(b)) for b in s.dice),
        )""",
        (12, 102, True, False, 1, 15),
    ),
    "any stops at the first": (
        """
        return any(seat.hit() > 0 for seat in s.seats), s.seats[1].health""",
        (True, 20),
    ),
    "keys, with the first of equals": (
        """
        def worth(at):
            return s.dice[at] % n
        return (
            max(range(5), key=lambda at: s.dice[at]),
            min(range(5), key=worth),
            max(s.dice, key=s.dice.count),
            min(-4, 2, n, key=abs),
            max((die for die in s.dice if die > 9), default=-n),
        )""",
        (1, 0, 6, 2, -3),
    ),
    "a key that reads the generator's own name": (
        """
        die = 2
        return max((die for die in s.dice), key=lambda each: -abs(each - die))""",
        2,
    ),
    "sorting keeps equals in order": (
        """
        cards = list(range(30))
        cards.sort(key=lambda card: card % 2, reverse=True)
        by_die = sorted(range(5), key=lambda at: s.dice[at], reverse=True)
        return by_die, cards[13:17]""",
        ([1, 3, 0, 4, 2], [27, 29, 0, 2]),
    ),
    "the best record": (
        """
        s.seats[1].health = 30
        max(s.seats, key=lambda seat: seat.health).hit()
        return [seat.health for seat in sorted(s.seats, key=lambda seat: -seat.health)]""",
        [29, 20, 20],
    ),
    "recursion through a generator": (
        """
        def ways(n):
            if n == 0:
                return 1
            return sum(ways(n - step) for step in (1, 2) if step <= n)
        ---
        return ways(n + 7)""",
        89,
    ),
    "a lambda handed on, and a generator function": (
        """
        def twice(function, value):
            return function(function(value))
        def evens(values):
            for value in values:
                if value % 2 == 0:
                    yield value
        ---
        return twice(lambda value: value * 5, n) + sum(evens(s.dice))""",
        89,
    ),
    "an array from a comprehension": (
        """
        grid = np.array([[a * b for a in range(n)] for b in range(2)])
        return grid[1, 2] + np.array([die for die in s.dice]).sum()""",
        20,
    ),
}

ROWS = {
    "count, index and sort": (
        """
        found = s.dice.count(6), s.dice.index(max(s.dice))
        s.other = s.dice
        s.dice.sort()
        s.other.sort(reverse=True)
        return found, list(s.dice), s.other == [6, 6, 3, 2, 1]""",
        ((2, 1), [1, 2, 3, 6, 6], True),
    ),
    "sorted in place by a key": (
        """
        s.dice.sort(key=lambda die: die % n)
        return list(s.dice)""",
        [3, 6, 6, 1, 2],
    ),
    "assigned": (
        """
        s.other = [n] * 2
        s.other[2:4] = (7, 8)
        s.other[4:] = 9
        s.dice[1:] = s.dice[:-1]
        s.grid = [[1, 2], [3, 4]]
        s.grid = [s.grid[1], s.grid[0]]
        return list(s.other), list(s.dice), s.grid[1][0]""",
        ([3, 3, 7, 8, 9], [3, 3, 6, 1, 6], 1),
    ),
    "a fraction is in no row or list of whole numbers": (
        """
        return n + 0.5 in s.dice, n + 0.5 in [3, n], 3.0 in s.dice""",
        (False, False, True),
    ),
}

NONE_WORDS_AND_MEMBERS = {
    "a result that may be None": (
        """
        def find(s, wanted):
            for at in range(5):
                if s.dice[at] == wanted:
                    return at
            return None
        ---
        at, lost = find(s, 6), find(s, 5)
        if at is not None:
            s.x = at
            s.other[at] = at
        return s.x, lost == 1, lost != 1, at == 1, lost or 7, not lost""",
        (1, False, True, True, 7, True),
    ),
    "a field that may be None": (
        """
        was = s.held is None
        s.held = n
        s.x = s.held + 1
        s.held = None if n else 1
        return was, s.x, s.held is None""",
        (True, 4, True),
    ),
    "a record or None": (
        """
        found = next((seat for seat in s.seats if not seat.alive), None)
        first = next((seat for seat in s.seats if seat.alive), None)
        if first:
            first.health = first.hit() - 1
        return found is None, s.seats[0].health""",
        (True, 18),
    ),
    "words": (
        """
        def is_a(word, text):
            return word == text
        ---
        s.time = "night" if s.time == "day" else "day"
        s.trump = s.time
        s.times = ["night", "day", "night"]
        kept = s.time
        match kept:
            case "day":
                s.x = 1
            case "night":
                s.x = 2
        return (
            s.x, is_a(kept, "night"), s.trump in {"none", "day"}, s.trump == s.time,
            s.times.count("night"), "day" in s.times, (kept, 1) == ("night", 1), s.dice[kept],
        )""",
        (2, True, False, True, 2, True, True, 6),
    ),
    "words are still numbers": (
        """
        s.time = 1
        word = s.time if n else 5
        both = [s.time, 4, 0]
        return word + 1, sum(both), max(s.time, 0), np.array([s.time])[0], -s.time, s.time / 2""",
        (2, 5, 1, 1, -1, 0.5),
    ),
    "every word is true, and None is not": (
        """
        class Status(Record):
            curse: Literal["poisoned", "stunned"] | None
        ---
        status = Status()
        before = bool(status.curse)
        status.curse = "poisoned"
        is_kept = (status.curse or "stunned") == "poisoned"
        return before, bool(status.curse), not s.time, is_kept""",
        (False, True, False, True),
    ),
    "members": (
        """
        was = s.phase == Phase.DAWN
        s.phase, s.suit, s.rank = Phase.DUSK, Suit.BLUE, Rank.HIGH
        s.x = s.rank + sum(each.value for each in Phase)
        return was, s.phase is Phase.DUSK, s.suit == "blue", s.dice[s.rank], s.x""",
        (True, True, True, 2, 16),
    ),
}

GLOBALS = {
    "a dict of numbers": (
        """
        CHUTES = {16: 6, 1: 38, 3: 14}
        ---
        return (
            CHUTES[n], CHUTES.get(n + 1, 0), CHUTES.get(n + 1) is None, 1 in CHUTES, len(CHUTES),
            [key for key in CHUTES], sum(CHUTES.values()), sum(a * b for a, b in CHUTES.items()),
        )""",
        (14, 0, True, True, 3, [16, 1, 3], 58, 176),
    ),
    "keys of other kinds": (
        """
        HOURS = {"night": 8, "day": 16, "dusk": 1}
        LIGHT = {Phase.DUSK: 0.5, Phase.DAWN: 1}
        WALLS = {(3, 1), (0, 2)}
        BY_NUMBER = {0: 10, 1: 11}
        ---
        walls = (n, 1) in WALLS, (1, n) in WALLS
        return HOURS[s.time], HOURS.get(s.trump, 0), LIGHT[s.phase], walls""",
        (16, 0, 1, (True, False)),
    ),
    "a word as a number's key": (
        """
        BY_NUMBER = {0: 10, 1: 11}
        ---
        return BY_NUMBER[s.time]""",
        10,
    ),
    "uneven lists": (
        """
        NEXT = {1: [2], 3: [1, 2, 4], 4: []}
        WAYS = [[1], [], [0, 1, 2]]
        ODDS = [1, 0.5, 0.25, 0.125]
        ---
        return NEXT[n][-1], len(NEXT[n + 1]), sum(WAYS[n - 1]), ODDS[n]""",
        (4, 0, 3, 0.125),
    ),
    "a list's own methods and slices": (
        """
        STEPS = [1, 2, 3]
        ---
        more = STEPS.copy()
        more.append(4)
        numbers = [at for at, _ in enumerate(more, start=n)]
        return STEPS.index(n), sum(STEPS[: n - 1]), more[:3] == STEPS, numbers[0]""",
        (2, 3, True, 3),
    ),
    "a choice of functions, one of which may find nothing": (
        """
        def low(s):
            return (1, s.dice[2]) if s.dice[2] else None
        def high(s):
            return 2, s.dice[1]
        ---
        chosen = low if n > 5 else high
        found = [low, high][n - 3](s)
        return chosen(s)[1], found[0] if found is not None else 0""",
        (6, 1),
    ),
    "dicts of unlike values": (
        """
        RULES = {"health": 10, "luck": 0.5}
        CARDS = [{"name": "Hut", "cost": 1, "odds": 0.5}, {"name": "Mine", "cost": 4, "odds": 1}]
        ---
        s.x = RULES["health"] + CARDS[n - 2]["cost"]
        return s.x, CARDS[n - 3]["name"] == "Hut" """,
        (14, True),
    ),
    "tables of functions": (
        """
        def heal(s, by=1):
            s.best.health += by
        def harm(s, by=2):
            s.best.health -= by
        def echo(s, by=0):
            use(s, 0)
            use(s, 0)
        def use(s, card):
            if card < 0:
                return
            EFFECTS[card](s)
        EFFECTS = (heal, harm, echo)
        BY_DIE = {6: heal, 1: harm}
        ---
        use(s, n - 1)
        for die in s.dice:
            effect = BY_DIE.get(die)
            if effect is not None:
                effect(s, by=10)
        BY_DIE.get(n, harm)(s)
        return s.best.health""",
        30,
    ),
    "a named tuple's defaults, and a parameter's": (
        """
        class Plan(NamedTuple):
            floor: int
            hold_at: int = 20
        def scaled(value, *, by=2):
            return value * by
        ---
        return Plan(n).hold_at + Plan(hold_at=1, floor=n).floor + scaled(n)""",
        29,
    ),
    "views of arrays, and large ones": (
        """
        COLUMN = np.array([[0, 25], [1, 23], [2, 21], [3, 19]])[:, 1]
        LARGE = np.arange(400_000).reshape(200_000, 2).T
        ---
        return COLUMN[n], LARGE[1, n], LARGE[0][n]""",
        (19, 7, 6),
    ),
}

ARITHMETIC = {
    "the edge of 64 bits": (
        """
        top = 2 ** (59 + n) - 1 + 2**62
        return top, (-2) ** (60 + n), -1 << 60 + n, n >> 70, -n >> 70, 0 << 70 * n""",
        (2**63 - 1, -(2**63), -(2**63), 0, -1, 0),
    ),
    "a product that is masked": (
        """
        return (n * 6364136223846793005 + 1) & 0xFFFF, (n * 0x9E3779B97F4A7C15) % 1024""",
        ((3 * 6364136223846793005 + 1) & 0xFFFF, (3 * 0x9E3779B97F4A7C15) % 1024),
    ),
    "a product that is masked in a comprehension": (
        """
        return [(die * 6364136223846793005) & 0xFF for die in s.dice][1]""",
        (6 * 6364136223846793005) & 0xFF,
    ),
    "large quotients": (
        """
        big = n**39
        return big / 10, -big / 7, 5 / big, 0 / big""",
        (3**39 / 10, -(3**39) / 7, 5 / 3**39, 0),
    ),
    "powers and rounding of fractions": (
        """
        return 0.9 ** (n * 9), round(0.05 * n, 1), round(n / 20, 1), round(n / 8, 2)""",
        (0.9**27, 0.2, 0.1, 0.38),
    ),
    "a narrow array within its range": (
        """
        def hundreds(count):
            return count * 100
        ---
        counts = np.zeros(2, np.int8)
        counts[0] = 100 + n
        counts[1] += 7.9
        return counts[0] - counts[1], hundreds(int(counts[0]))""",
        (96, 10_300),
    ),
    "an exception that is caught": (
        """
        try:
            s.x = 1 // (n - 3)
        except Exception:
            s.x = 7
        return s.x""",
        7,
    ),
    "a value that is named as it is tested": (
        """
        total = at = 0
        while (die := s.dice[at]) != 1:
            if (more := die - n) > 0:
                total += more
            at += 1
        return total, die""",
        (3, 1),
    ),
    "a variable set on the way taken": (
        """
        if n > 1:
            bonus = 5
        for die in s.dice:
            last = die
        return bonus + last + [die for die in range(n)][2] + die""",
        11,
    ),
}
ALL = WRITES_AND_RECORDS | LOOPS_IN_CALLS | ROWS | NONE_WORDS_AND_MEMBERS | GLOBALS | ARITHMETIC


@pytest.mark.parametrize("name", ALL)
def test_it_gives_pythons_answer_and_leaves_the_same_state(name, tmp_path):
    text, answer = ALL[name]
    snippet = Snippet(tmp_path, text)
    assert snippet.plain()[0] == answer
    assert snippet.compiled() == snippet.plain()
