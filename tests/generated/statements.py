"""The grammar of statements.

A `while` counts its rounds in a `counter`, which nothing else writes, and no list grows past a few
elements, so every loop ends. `seen_KIND` puts a variable into the state, where it is compared.
"""

from tests.generated.rules import leaves, rules
from tests.generated.writer import NoFit


def _leave_loop(writer, scope):
    if not scope.in_loop:
        raise NoFit
    return writer.random.choice(("break", "continue"))


def _result(writer, scope):
    if not scope.returns:
        raise NoFit
    return writer.write(scope.returns, scope)


def _reason_to_return(writer, scope):
    """`main`, which has `n`, seldom returns early, so that most of it runs."""
    return writer.write("rare" if "n" in scope.names("counter") else "bool", scope)


PARTS = [
    *leaves("leave", "", {_leave_loop: 1}),
    *leaves("result", "", {_result: 1}),
    *leaves("reason", "", {_reason_to_return: 1}),
    *leaves("becomes", "", {"=": 4, "+=": 5, "-=": 2, "^=": 1, "|=": 0.3, "&=": 0.3}),
    *leaves("place", "", {"$field": 1, "$row[$index]": 1}),
]

EFFECTS = [
    *rules("effect", "", {"$place $becomes $int": 14, "note(s, $int)": 2}),
    *rules("effect", "", {"$place //= $divisor": 0.5, "$place %= $divisor": 0.5}),
    *rules("effect", "", {"s.flag = $bool": 1, "$piece.alive = $bool": 1}),
    *rules("effect", "", {"s.small = $int % 100": 0.5, "s.bytes[$index] = $int % 256": 0.5}),
    *rules("effect", "", {"$action(s, $player, $int)": 4}),
    *rules("effect", "errors", {"s.small = $int % 100 + 128 * $rare": 0.3}),
    *rules("effect", "errors", {"s.bytes[$index] = 0 - $rare": 0.2}),
    *rules("effect", "floats", {"s.rate += $float": 1, "$piece.weight = $float": 1}),
    *rules("effect", "floats", {"s.single = $float": 0.5, "s.rate = $int": 0.3}),
    *rules("effect", "tuples", {"$place, $place = $pair": 1}),
    *rules("effect", "tuples", {"$place1, $place2 = $place2, $place1": 1}),
    *rules("effect", "row_methods", {"$row.sort()": 1}),
    *rules("effect", "row_methods keys", {"$row.sort(reverse=$bool)": 0.5}),
    *rules("effect", "row_methods keys", {"$row.sort(key=$key)": 1}),
    *rules("effect", "row_assignment", {"s.dice = [$int, $int, $int, $int, $int]": 0.5}),
    *rules("effect", "row_assignment", {"$player.tokens = [$int, $int, $int]": 0.5}),
    *rules("effect", "row_assignment", {"s.dice = $row": 0.5, "$row[$bound:$bound] = $int": 1}),
    *rules("effect", "row_assignment", {"$row[1:3] = [$int, $int]": 0.5, "$row[:] = $int": 0.3}),
    *rules("effect", "row_assignment", {"$row[1:3] = $row[:2]": 0.5}),
    *rules("effect", "row_assignment", {"s.dice[1:] = s.dice[:-1]": 0.5}),
    *rules("effect", "row_assignment lists", {"s.dice = $any_list[:5]": 0.5}),
    *rules("effect", "row_assignment errors", {"$row[: 2 + $rare] = [$int, $int]": 0.2}),
    *rules("effect", "function_tables", {"$effects[$seat](s, $int)": 1}),
    *rules("effect", "methods", {"$player.$gain($int)": 1}),
    *rules("effect", "enums", {"s.phase = $phase": 1, "$player.phase = $phase": 1}),
    *rules("effect", "words", {"s.mood = $text": 1, "$player.mood = $quoted": 0.5}),
    *rules("effect", "words", {"$player.mood = $word": 0.5}),
    *rules("effect", "optionals", {"s.target = $maybe": 1, "s.target = $int": 0.5}),
    *rules("effect", "optionals", {"s.target = None": 0.3}),
]

SIMPLE = [
    *rules("simple", "", {"$effect": 30, "&int = $int": 10, "&bool = $bool": 2}),
    *rules("simple", "", {"@int $becomes $int": 8, "@int *= $int % 3": 1, "@bool = $bool": 2}),
    *rules("simple", "", {"&int = $place = $int": 0.5, "if $bool:\n    $leave": 10}),
    *rules("simple", "", {"if $reason:\n    return $result": 2}),
    *rules("simple", "floats", {"&float = $float": 3, "@float += $float": 3}),
    *rules("simple", "floats", {"@float *= $fraction": 1, "@float /= $divisor": 1}),
    *rules("simple", "floats mixed", {"&float = $int": 1}),
    *rules("simple", "tuples", {"&int, &int = $pair": 2, "&pair = $pair": 1}),
    *rules("simple", "tuples", {"@int1, @int2 = @int2, @int1 + $int": 1}),
    *rules("simple", "aliases", {"&player = $player": 8, "&row = $row": 4, "&piece = $piece": 3}),
    *rules("simple", "aliases", {"@player = $player": 1, "@row = $row": 1, "@piece = $piece": 4}),
    *rules("simple", "aliases", {"@player.tokens[$index] $becomes $int": 8}),
    *rules("simple", "aliases", {"@row[$index] $becomes $int": 6}),
    *rules("simple", "records", {"&piece = $new_piece": 3, "@piece.a $becomes $int": 4}),
    *rules("simple", "records", {"&player = Player()": 1}),
    *rules("simple", "record_lists", {"&pieces = $piece_list": 2}),
    *rules("simple", "record_lists", {"if len(@pieces1) < 6:\n    @pieces1.append($piece)": 5}),
    *rules("simple", "record_lists keys", {"@pieces.sort(key=$piece_key)": 2}),
    *rules("simple", "lists", {"&list = $list": 6, "@list = $list": 1}),
    *rules("simple", "lists", {"@list1[$int % len(@list1)] $becomes $int": 3}),
    *rules("simple", "lists", {"if len(@list1) < 8:\n    @list1.append($int)": 4}),
    *rules("simple", "lists", {"if len(@list1) < 8:\n    @list1 += [$int, $int]": 1}),
    *rules("simple", "lists", {"if len(@list1) > 1:\n    $place += @list1.pop()": 2}),
    *rules("simple", "lists list_methods", {"@list.sort()": 1, "@list.reverse()": 1}),
    *rules("simple", "lists list_methods", {"if len(@list1) < 8:\n    @list1.insert(1, $int)": 1}),
    *rules(
        "simple", "lists list_methods", {"if @int1 in @list1[1:]:\n    @list1.remove(@int1)": 1}
    ),
    *rules("simple", "lists keys", {"@list.sort(key=$key, reverse=$bool)": 2}),
    *rules("simple", "lists floats narrow", {"if $rare:\n    @list[0] = 0.5": 1}),
    *rules("simple", "dicts", {"&dict = {0: $int, $positive: $int}": 2}),
    *rules("simple", "dicts", {"@dict[$int % 5] = $int": 4, "@dict[0] += $int": 2}),
    *rules("simple", "dicts", {"@dict1[$index1] = @dict1.get($index1, 0) + 1": 2}),
    *rules("simple", "arrays", {"&array = np.zeros(3, np.int64)": 1}),
    *rules("simple", "arrays", {"&array = np.array([$int, $int, $int])": 1}),
    *rules("simple", "arrays", {"&bytes = np.ones(4, np.int8)": 3}),
    *rules("simple", "arrays", {"@array[$index] $becomes $int": 5, "@array[1:] = $int": 1}),
    *rules("simple", "arrays", {"@bytes[$index] = $int % 100 - 50": 5}),
    *rules("simple", "arrays narrow", {"@bytes[$index] = $int % 50 + 128 * $rare": 2}),
    *rules("simple", "arrays narrow", {"@bytes[$index] += 127 * $rare": 2}),
    *rules("simple", "closures", {"&closure = $closure": 1}),
    *rules("simple", "enums", {"&phase = $phase": 1, "@phase = $phase": 2}),
    *rules("simple", "words", {"&word = $word": 1, "@word = $word": 2}),
    *rules("simple", "optionals", {"&maybe = $maybe": 3, "@maybe = $int": 1, "@maybe = None": 1}),
    *rules("simple", "unset", {"if not $rare:\n    &int = $int": 1}),
    *rules("simple", "unset", {"for &int in range(2 - 2 * $rare):\n    $effect": 0.5}),
    *rules("simple", "unset aliases", {"if not $rare:\n    &piece = $piece": 0.3}),
]

IF_ELSE = """
    if $condition:
        $block
    else:
        $block
"""
SET_ON_EVERY_PATH = """
    if $condition:
        &int1 = $int
    elif $condition:
        $block
        &int1 = $int
    else:
        &int1 = $int
"""
READ_ONLY_WHERE_SET = """
    &flag1 = $bool
    if @flag1:
        &sometimes1 = $int
    $block
    if @flag1:
        $place += @sometimes1
"""
WHILE = """
    &counter1 = 0
    while @counter1 < $index + 2 and ($bool or $bool):
        @counter1 += 1
        $block
"""
WHILE_TRUE = """
    &counter1 = $int % 5
    while True:
        @counter1 -= 1
        if @counter1 < 0:
            break
        $block
"""
FOR_ELSE = """
    for ?int in $ints:
        $block
        if $bool:
            break
    else:
        $effect
"""
MATCH_NUMBER = """
    match $int % 5:
        case 0:
            $block
        case 1 | 3:
            $effect
        case ?int if $bool:
            $effect
"""
MATCH_PAIR = """
    match $index, $index:
        case (0, ?int):
            $block
        case (_, 1):
            $effect
        case _:
            $effect
"""
MATCH_PHASE = """
    match $phase:
        case $member:
            $block
        case _:
            $effect
"""
MATCH_WORD = """
    match $word:
        case $quoted:
            $block
        case $quoted | $quoted:
            $effect
"""
KEEP_ONE = """
    &piece1 = $piece
    for ?int in $some:
        ?piece2 = $new_piece
        @piece2.a $becomes $int % 5 + roll(s)
        $effect
        if @piece2.a $beats @piece1.a:
            @piece1 = @piece2
"""
KEEP_ALL = """
    &pieces1 = $piece_list
    for ?int in $some:
        ?piece1 = $new_piece
        @piece1.b $becomes $int
        if len(@pieces1) < 6:
            @pieces1.append(@piece1)
"""
FILL_EMPTY_LIST = """
    &growing1 = []
    for ?int in $ints:
        if $bool:
            @growing1.append($int)
    &list = @growing1 + [$int]
"""
NESTED_FUNCTION = """
    def &closure(?int):
        $effect
        if $bool:
            return $int
        return $int
"""
HOLD_AND_WRITE = """
    &player1 = $player
    $block
    @player1.tokens[$index] $becomes $int
"""
HOLD_ROW_AND_WRITE = """
    &row1 = $row
    $block
    @row1[$index] $becomes $int
"""
IF_NOT_NONE = """
    &maybe1 = $maybe
    if @maybe1 is not None:
        ?int = @maybe1 + $int
        $block
"""


def _loop(header):
    return f"for {header}:\n    $block"


COMPOUND = [
    *rules("compound", "", {"if $condition:\n    $block": 4, IF_ELSE: 3, SET_ON_EVERY_PATH: 1}),
    *rules("compound", "", {_loop("?int in $ints"): 6, FOR_ELSE: 1, WHILE: 1.5, WHILE_TRUE: 1}),
    *rules("compound", "aliases", {_loop("?player in s.players"): 1}),
    *rules("compound", "aliases", {_loop("?piece in $some_pieces"): 1.5}),
    *rules("compound", "aliases", {_loop("?row in s.grid"): 0.5}),
    *rules("compound", "aliases", {HOLD_AND_WRITE: 2, HOLD_ROW_AND_WRITE: 1}),
    *rules("compound", "tuples", {_loop("?int, ?int in enumerate($ints)"): 1}),
    *rules("compound", "tuples", {_loop("?int, ?int in zip($ints, $ints)"): 1}),
    *rules("compound", "tables", {_loop("?int, ?int in $chutes.items()"): 1}),
    *rules("compound", "tables", {_loop("(?int, ?int), ?int in $walls.items()"): 0.5}),
    *rules("compound", "tables", {"for ?name1 in $prices1:\n    note(s, $prices1[@name1])": 0.5}),
    *rules("compound", "match", {MATCH_NUMBER: 1.5}),
    *rules("compound", "match tuples", {MATCH_PAIR: 0.5}),
    *rules("compound", "match enums", {MATCH_PHASE: 0.7}),
    *rules("compound", "match words", {MATCH_WORD: 0.7}),
    *rules("compound", "unset", {READ_ONLY_WHERE_SET: 1}),
    *rules("compound", "records", {KEEP_ONE: 3}),
    *rules("compound", "records record_lists", {KEEP_ALL: 2}),
    *rules("compound", "lists", {FILL_EMPTY_LIST: 1}),
    *rules("compound", "closures", {NESTED_FUNCTION: 2}),
    *rules("compound", "optionals", {IF_NOT_NONE: 1.5}),
]

SEEN = [
    *leaves("seen_int", "", {"note(s, @int)": 1}),
    *leaves("seen_bool", "", {"note(s, int(@bool))": 1}),
    *leaves("seen_float", "", {"s.rate += @float": 1}),
    *leaves("seen_pair", "", {"note(s, @pair[0] - 3 * @pair[1])": 1}),
    *leaves("seen_piece", "", {"note(s, @piece.a - 3 * @piece.b)": 1}),
    *leaves("seen_pieces", "", {"for one in @pieces: note(s, one.a + one.b)": 1}),
    *leaves("seen_list", "", {"for each in @list: note(s, each)": 1}),
    *leaves("seen_dict", "", {"for key, value in @dict.items(): note(s, key - value)": 1}),
    *leaves("seen_array", "", {"note(s, int(@array[0]) - int(@array[2]))": 1}),
    *leaves("seen_bytes", "", {"note(s, int(@bytes[0]) - int(@bytes[1]))": 1}),
    *leaves("seen_closure", "", {"note(s, @closure($digit))": 1}),
    *leaves("seen_phase", "", {"s.phase = @phase": 1}),
    *leaves("seen_word", "", {"s.mood = @word": 1}),
    *leaves("seen_maybe", "", {"s.target = @maybe": 1}),
]

STATEMENTS = PARTS + EFFECTS + SIMPLE + COMPOUND + SEEN
