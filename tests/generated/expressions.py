"""The grammar of expressions.

Every `row` has at least three elements, a `list` and a `some` at least one, and `ints` and
`any_list` may have none. One side of each product is small, so no number grows astronomically.
What may fail does so only when `$rare` holds, which is for one input.
"""

from dataclasses import replace

from tests.generated.rules import leaves, rules
from tests.generated.writer import NoFit

INPUTS = range(-3, 33)
"""The values of `n`, which a program keeps in `s.luck`."""


def one_of(values):
    return lambda writer, scope: str(writer.random.choice(values))


def _bound_name(writer, scope, kind):
    outer = scope.names(kind)
    if outer and "shadowing" in writer.features and writer.random.random() < 0.2:
        return writer.random.choice(outer)
    return writer.new_name(kind)


def comprehension(element, *, over="ints", variable="int", may_filter=True):
    """What stands between a comprehension's brackets."""

    def write(writer, scope):
        if scope.depth < -1:
            raise NoFit
        scope = replace(scope, depth=min(scope.depth, 1))
        name = _bound_name(writer, scope, variable)
        clauses = [f"for {name} in {writer.write(over, scope)}"]
        scope = scope.repeated().plus([(name, variable)])
        if may_filter and writer.random.random() < 0.4:
            clauses.append(f"if {writer.write('bool', scope)}")
        if may_filter and writer.random.random() < 0.25:
            name = writer.new_name("int")
            clauses.append(f"for {name} in {writer.write('ints', replace(scope, depth=0))}")
            scope = scope.repeated().plus([(name, "int")])
            if writer.random.random() < 0.4:
                clauses.append(f"if {writer.write('bool', scope)}")
        return " ".join([writer.write(element, scope), *clauses])

    return write


def function_of(parameter, result):
    """A lambda. It sees no lists, since one that is being sorted looks empty to its key."""

    def write(writer, scope):
        name = _bound_name(writer, scope, parameter)
        seen = [each for each in scope.variables if each[1] not in ("list", "pieces", "closure")]
        inner = replace(scope.repeated(), variables=(*seen, (name, parameter)))
        return f"lambda {name}: {writer.write(result, replace(inner, depth=min(scope.depth, 1)))}"

    return write


NUMBERS = [
    *leaves("digit", "", {one_of(range(10)): 1}),
    *leaves("positive", "", {one_of(range(2, 12)): 1}),
    *leaves("input", "", {one_of(INPUTS): 1}),
    *leaves("rare", "", {"(s.luck == $input)": 1}),
    *leaves("index", "", {one_of(range(3)): 3, "@int % 3": 2}),
    *rules("index", "", {"$int % 3": 2}),
    *rules("index", "errors", {"($index + 9 * $rare)": 0.04, "(0 - $rare)": 0.04}),
    *leaves("divisor", "", {"$positive": 4, "-$positive": 1}),
    *rules("divisor", "", {"($int % 5 + 1)": 2, "($int | 1)": 1}),
    *rules("divisor", "errors", {"(s.luck - $input)": 0.5}),
    *leaves("int", "", {"@int": 22, "@counter": 6, "$digit": 4, "(-$positive)": 1}),
    *leaves("int", "", {"$field": 8, "$row[$index]": 5, "s.small": 1, "s.bytes[$index]": 1}),
    *leaves("int", "", {"roll(s)": 5}),
    *leaves("field", "", {"s.x": 2, "s.y": 2, "$piece.a": 2, "$piece.b": 1, "$player.score": 2}),
    *rules("int", "", {"($int + $int)": 7, "($int - $int)": 6, "($int * ($int % 7))": 3}),
    *rules("int", "", {"($int // $divisor)": 3, "($int % $divisor)": 4, "(-$int)": 1}),
    *rules("int", "", {"($int & $int)": 1, "($int | $int)": 1, "($int ^ $int)": 1, "(~$int)": 1}),
    *rules("int", "", {"($int if $bool else $int)": 3, "($int or $int)": 1, "($int and $int)": 1}),
    *rules("int", "", {"($bool + $int)": 1, "($bool + $bool)": 1, "($bool - $bool)": 0.5}),
    *rules("int", "", {"abs($int)": 1, "int($bool)": 1, "round($int)": 0.3, "(+$int)": 0.3}),
    *rules("int", "", {"min($int, $int)": 2, "max($int, $int)": 1, "max($int, $int, $int)": 1}),
    *rules("int", "", {"note(s, $int)": 4, "$scorer(s, $int)": 8, "$weigher($int)": 2}),
    *rules("int", "", {"$rater(s, $piece, $row)": 3, "len($row)": 1}),
    *rules("int", "", {"sum($row)": 2, "max($row)": 1, "min($row)": 1}),
    *rules("int", "powers", {"(($int % 9 - 4) ** ($int % 4))": 1, "pow($int % 7, 2)": 0.5}),
    *rules("int", "powers", {"($int << $int % 4)": 1, "($int >> $int % 70)": 1}),
    *rules("int", "powers", {"divmod($int, $divisor)[0]": 0.5, "(2 ** ($int % 9))": 0.5}),
    *rules("int", "floats", {"int($float)": 2, "round($float)": 2}),
    *rules("int", "floats", {"math.floor($float)": 1, "math.ceil($float)": 1}),
    *rules("int", "keywords", {"$bonus(s, $int)": 2, "$bonus(s, $int, $int)": 1}),
    *rules("int", "keywords", {"$bonus(s, $int, twice=$bool)": 2}),
    *rules("int", "keywords", {"$bonus(s, twice=$bool, extra=$int, base=$int)": 2}),
    *rules("int", "recursion", {"$recurse(s, $int % 4, $int)": 3}),
    *rules("int", "closures", {"@closure($int)": 15}),
    *rules("int", "methods", {"$piece.$worth": 3, "$player.$gain($int)": 3}),
    *rules("int", "methods", {"s.$tally($int)": 2}),
    *rules("int", "overflow", {"($huge % 1009)": 0.7, "($huge // 2**58)": 0.3}),
    *rules("int", "negative_powers", {"int(8 * $positive ** (1 - 2 * $rare))": 0.5}),
    *rules("int", "errors powers", {"($int >> (0 - $rare))": 0.1}),
    *rules("huge", "", {"($rare * 2**62 * $positive + $int)": 2}),
    *rules("huge", "", {"($int + $rare1 * 2**62 + $rare1 * 2**62)": 1}),
    *rules("huge", "", {"(-$rare1 * 2**62 - $rare1 * 2**62 - $index)": 1}),
    *rules("huge", "", {"abs($lowest)": 0.5, "(-$lowest)": 0.5, "($lowest // -1)": 0.5}),
    *rules("huge", "", {"sum((2**62 * $rare1, $int, 2**62 * $rare1))": 0.5}),
    *rules("huge", "powers", {"($positive ** (2 + 62 * $rare))": 1, "(3 << 62 * $rare)": 1}),
    *rules("huge", "floats", {"int(1e19 * $rare)": 0.5, "round(-1e19 * $rare)": 0.5}),
    *rules("huge", "floats", {"int(($rare * 2**53 + $positive) / 3)": 1}),
    *rules("lowest", "", {"($rare * -9223372036854775807 - 1)": 1}),
]

FRACTIONS = [
    *leaves("fraction", "floats", {one_of((0.5, 0.1, 1.5, 2.5, 0.25, 3.0, 0.7)): 1}),
    *leaves("float", "floats", {"@float": 12, "$fraction": 3, "s.rate": 3, "$piece.weight": 2}),
    *leaves("float", "floats", {"($int / $divisor)": 5, "s.single": 1}),
    *rules("float", "floats", {"($float + $float)": 2, "($float - $int)": 2, "(-$float)": 1}),
    *rules("float", "floats", {"($float * $fraction)": 2, "($int * $fraction)": 2}),
    *rules("float", "floats", {"($float / $divisor)": 1, "($float // $divisor)": 1}),
    *rules("float", "floats", {"($float % $divisor)": 1, "($int % $fraction)": 1}),
    *rules("float", "floats", {"abs($float)": 1, "float($int)": 1, "round($float, 1)": 0.5}),
    *rules("float", "floats", {"min($float, $float)": 1, "max($float, $float)": 1}),
    *rules("float", "floats", {"math.sqrt(abs($float))": 1, "math.log(abs($int) + 1)": 1}),
    *rules("float", "floats", {"($float if $bool else $float)": 1, "$ratio(s, $float)": 2}),
    *rules("float", "floats powers", {"(($float % 5) ** 2)": 1, "(abs($int) ** 0.5)": 1}),
    *rules("float", "floats powers", {"($fraction ** ($int % 7 - 3))": 1}),
    *rules("float", "floats mixed", {"($int if $bool else $float)": 1, "max($int, $float)": 1}),
    *rules("float", "floats generators", {"sum($each_float)": 1}),
    *rules("float", "floats errors", {"math.sqrt(0.5 - $rare)": 0.3, "math.log(1 - $rare)": 0.3}),
    *rules("float", "floats infinities", {"(math.inf if $rare else $float)": 0.7}),
    *rules("float", "floats infinities", {"(math.nan if $rare else $float)": 0.7}),
]

TRUTHS = [
    *leaves("compares", "", {one_of(("<", "<=", ">", ">=", "==", "!=")): 1}),
    *leaves("beats", "", {one_of(("<", "<=", ">", ">=")): 1}),
    *leaves("bool", "", {"($int $compares $int)": 10, "($int % 2 == 0)": 4}),
    *leaves("bool", "", {"@bool": 6, "s.flag": 1, "$piece.alive": 1}),
    *rules("bool", "", {"($bool and $bool)": 2, "($bool or $bool)": 2, "(not $bool)": 1}),
    *rules("bool", "", {"($int $compares $int $compares $int)": 2, "(not $int)": 0.5}),
    *rules("bool", "", {"bool($int)": 0.5, "($bool ^ $bool)": 0.5, "($bool & $bool)": 0.5}),
    *rules("bool", "", {"($int in $row)": 1, "($int not in $row)": 0.5, "$rare": 0.5}),
    *rules("bool", "floats", {"($float $compares $float)": 1, "($int $compares $float)": 1}),
    *rules("bool", "floats overflow", {"($rare1 * 2**53 + 1 > $rare1 * 2.0**53)": 0.2}),
    *rules("bool", "tuples", {"($int in ($digit, $int))": 1, "($pair $compares $pair)": 1}),
    *rules("bool", "lists", {"($int in $any_list)": 1, "(not $any_list)": 0.5}),
    *rules("bool", "lists", {"($any_list == $list)": 0.5}),
    *rules("bool", "generators", {"any($each_bool)": 3, "all($each_bool)": 3}),
    *rules("bool", "row_methods", {"($row[:3] == [$int, $digit, $digit])": 0.5}),
    *rules("bool", "row_methods", {"($row == [0, 0, 0])": 0.5, "($row != $row)": 0.5}),
    *rules("bool", "row_methods", {"any($row)": 0.5, "all($row)": 0.5}),
    *rules("condition", "", {"$bool": 8, "$int": 1}),
    *rules("condition", "lists", {"$any_list": 0.5}),
    *rules("condition", "optionals", {"$maybe": 0.5}),
]

RECORDS = [
    *leaves("player", "", {"@player": 8, "s.players[$seat]": 3}),
    *leaves("player", "aliases", {"$current(s)": 6}),
    *leaves("seat", "", {"0": 1, "1": 1, "s.luck % 2": 1, "@int % 2": 1}),
    *leaves("piece", "", {"@piece": 10, "s.pieces[$index]": 2, "$player.piece": 2}),
    *rules("piece", "aliases", {"$pick(s, $int)": 3, "($piece if $bool else $piece)": 1}),
    *rules("piece", "record_lists", {"@pieces1[$int % len(@pieces1)]": 6}),
    *rules("piece", "records", {"$new_piece": 1}),
    *rules("piece", "keys", {"max($some_pieces, key=$piece_key)": 1}),
    *rules("piece", "keys", {"min($some_pieces, key=$piece_key)": 1}),
    *rules("piece", "keys", {"sorted($some_pieces, key=$piece_key)[0]": 0.5}),
    *rules("new_piece", "records", {"Piece()": 2}),
    *rules("new_piece", "records record_arguments", {"Piece(a=$int)": 2}),
    *rules("new_piece", "records record_arguments", {"Piece(b=$int, alive=$bool, a=$int)": 1}),
    *rules("new_piece", "records returned_records", {"$make(s, $int)": 3}),
    *leaves("some_pieces", "", {"s.pieces": 2, "@pieces": 6}),
    *rules("piece_list", "record_lists", {"[$piece]": 1, "[$new_piece, $piece]": 2}),
    *rules("piece_list", "record_lists comprehensions", {"[$each_new_piece]": 2}),
    *leaves("row", "", {"@row": 8, "s.dice": 3, "$player.tokens": 4, "s.grid[$seat]": 1}),
    *rules("row", "aliases", {"$shelf(s, $int)": 2}),
    *rules("row", "slices", {"s.dice[$index:]": 1, "$row[:3]": 0.5, "$row[-3:]": 0.5}),
    *rules("part", "slices", {"$row[$bound:$bound]": 2, "$row[$bound:]": 1, "$row[:$bound]": 1}),
    *leaves("bound", "", {"$index": 2, "$int % 9 - 3": 1}),
    *rules("int", "slices", {"sum($part)": 1, "len($part)": 0.5}),
    *rules("int", "row_methods", {"$row.count($int)": 2, "s.dice.index(max(s.dice))": 1}),
    *rules("int", "row_methods", {"(s.dice.index(@int1) if @int1 in s.dice else -1)": 1}),
    *rules("int", "row_methods errors", {"s.dice.index(s.dice[$index] + 999 * $rare)": 0.2}),
]

COLLECTIONS = [
    *leaves("some", "", {"range($index + 2)": 2, "range(1, 4)": 1, "$row": 4, "@list": 4}),
    *rules("some", "tuples", {"($int, $int, $int)": 1}),
    *rules("some", "constants", {"$series": 1}),
    *rules("some", "tables", {"$chutes": 0.4, "$chutes.keys()": 0.3, "$chutes.values()": 0.4}),
    *leaves("ints", "", {"$some": 6, "range($int % 5)": 2}),
    *rules("ints", "", {"range($int % 6, $index, -1)": 1, "range($index, 7, $index + 2)": 1}),
    *rules("ints", "slices", {"$part": 1}),
    *rules("ints", "lists", {"$any_list": 1}),
    *rules("ints", "tables", {"$roads[$index]": 1}),
    *leaves("list", "lists", {"@list": 8, "[$int, $int]": 2, "[$int]": 1}),
    *rules("list", "lists", {"([$int] * ($index + 1))": 1, "($list + $any_list)[:6]": 1}),
    *rules("list", "lists", {"$list[::-1]": 0.5, "list(range($index + 1))": 0.5}),
    *rules("list", "lists comprehensions", {"[$every_int]": 8}),
    *rules("list", "lists row_methods", {"list($some)": 1}),
    *rules("list", "lists generators", {"list($every_int)": 1}),
    *rules("list", "lists list_methods", {"sorted($some)": 1}),
    *rules("list", "lists generators list_methods", {"sorted($every_int)": 1}),
    *rules("list", "lists keys", {"sorted($some, key=$key)": 1}),
    *rules("list", "lists keys", {"sorted($some, key=$key, reverse=$bool)": 1}),
    *leaves("any_list", "lists", {"$list": 3}),
    *rules("any_list", "lists", {"$list[$bound:$bound]": 1}),
    *rules("any_list", "lists comprehensions", {"[$each_int]": 4}),
    *rules("any_list", "lists generators", {"list($each_int)": 1}),
    *rules("any_list", "lists generators keys", {"sorted(($each_int), reverse=True)": 1}),
    *leaves("int", "lists", {"@list[0]": 2, "@list[-1]": 2, "@list1[@int % len(@list1)]": 3}),
    *rules("int", "lists", {"sum($any_list)": 2, "len($any_list)": 1, "max($list)": 1}),
    *rules("int", "lists", {"$list[0]": 1, "$folder(s, $list)": 1}),
    *rules("int", "lists list_methods", {"$any_list.count($int)": 1}),
    *rules("int", "lists errors", {"$list[99 * $rare]": 0.2, "min($list[99 * $rare :])": 0.1}),
    *rules("int", "comprehensions", {"sum([$each_int])": 7, "len([$each_int])": 2}),
    *rules("int", "generators", {"sum($each_int)": 3, "sum($each_bool)": 1}),
    *rules("int", "generators", {"min($every_int)": 1, "max($every_int)": 1}),
    *rules("int", "generators", {"next(($each_int), $int)": 2, "next($every_int)": 0.5}),
    *rules("int", "generators", {"sum(($each_int), $int)": 0.5}),
    *rules("int", "generators errors", {"next(v for v in $some if not $rare)": 0.2}),
    *rules("int", "generators keys", {"max(($each_int), default=$int)": 1}),
    *rules("int", "generators keys", {"min(($each_int), key=$key, default=$int)": 1}),
    *rules("int", "keys", {"max($some, key=$key)": 2, "min($some, key=$key)": 2}),
    *rules("int", "keys", {"min($ints, default=$int)": 1, "max($int, $int, key=$key)": 0.5}),
    *rules("each_int", "", {comprehension("int"): 4}),
    *rules("each_int", "", {comprehension("int", over="some_pieces", variable="piece"): 1}),
    *rules("each_bool", "", {comprehension("telling_bool"): 1}),
    *rules("each_float", "floats", {comprehension("float"): 1}),
    *rules("every_int", "", {comprehension("int", over="some", may_filter=False): 1}),
    *rules("each_new_piece", "", {comprehension("new_piece", over="some", may_filter=False): 1}),
    *rules("telling_bool", "", {"$bool": 1, "note(s, @int) $compares $int": 1}),
    *rules("key", "keys", {function_of("int", "rank"): 5, "$weigher": 2, "abs": 0.5}),
    *rules("key", "keys methods", {"$player.$gain": 2}),
    *rules("key", "keys row_methods", {"$row.count": 0.5}),
    *rules("piece_key", "keys", {function_of("piece", "piece_rank"): 1}),
    *rules("rank", "", {"$int": 2, "@int % 3": 1, "-@int": 1, "(@int % 2, $int)": 1, "$bool": 1}),
    *rules("piece_rank", "", {"@piece.a": 2, "(@piece.alive, -@piece.b)": 1, "$int": 1}),
    *rules("closure", "closures", {function_of("int", "int"): 1}),
    *leaves("pair", "tuples", {"@pair": 4, "($int, $int)": 3}),
    *rules("pair", "tuples", {"$split(s, $int)": 3}),
    *rules("pair", "tuples powers", {"divmod($int, $divisor)": 1}),
    *rules("pair", "tuples tables", {"$steps[$index]": 1, "$steps.get($int, (0, 0))": 1}),
    *rules("int", "tuples", {"$pair[0]": 1, "$pair[$seat]": 1, "sum($pair)": 0.5}),
    *rules("int", "dicts", {"@dict[0]": 3, "@dict.get($int % 5, $int)": 6, "len(@dict)": 2}),
    *rules("bool", "dicts", {"($int % 5 in @dict)": 3}),
    *rules("int", "dicts errors", {"@dict[99 * $rare]": 1}),
    *leaves("int", "arrays", {"int(@array[$index])": 5, "int(@array.sum())": 2}),
    *rules("int", "arrays", {"int(@array[-1])": 1, "int(np.argmax(@array))": 1}),
    *rules("int", "arrays", {"int(@bytes[$index])": 5, "int(@bytes.max())": 1}),
    *rules("int", "arrays", {"int(@bytes[$index] + @bytes[$index])": 2}),
    *rules("int", "arrays narrow", {"int(@bytes[$index] * (1 + 99 * $rare))": 8}),
]

TABLES = [
    *rules("int", "constants", {"$series[$index]": 2, "$series[-1]": 0.5, "len($series)": 0.5}),
    *rules("int", "constants", {"$board[$seat][$index]": 1, "$limit": 1}),
    *rules("bool", "constants", {"($int in $series)": 1}),
    *rules("int", "tables", {"$chutes[$index]": 1, "$chutes.get($int % 12, $int)": 2}),
    *rules("int", "tables", {"len($chutes)": 0.3, "sum($chutes.values())": 0.3}),
    *rules("int", "tables", {"$walls.get(($index, $index), $int)": 1, "$walls[0, $seat]": 1}),
    *rules("int", "tables", {"$prices[$text]": 1, "len($roads[$index])": 1}),
    *rules("int", "tables", {"$roads[$index][0]": 1}),
    *rules("int", "tables keys", {"max($chutes1, key=$chutes1.get)": 0.5}),
    *rules("int", "tables enums", {"$costs[$phase]": 2}),
    *rules("int", "tables errors", {"$chutes[99 * $rare]": 0.2}),
    *rules("float", "tables floats", {"$odds[$index]": 1, "$odds.get($int, 0.0)": 1}),
    *rules("bool", "tables", {"($int in $chutes)": 1, "(($index, $index) in $walls)": 1}),
    *rules("bool", "tables", {"($int in $roads[$index])": 0.5}),
    *rules("int", "function_tables", {"$effects[$seat](s, $int)": 3}),
    *rules("int", "function_tables enums", {"$phase_effects[$phase](s, $int)": 1}),
]

CHOICES = [
    *leaves("member", "enums", {one_of(("Phase.DRAW", "Phase.PLAY", "Phase.END")): 1}),
    *leaves("phase", "enums", {"@phase": 4, "s.phase": 3, "$member": 2, "$player.phase": 1}),
    *rules("phase", "enums", {"($phase if $bool else $phase)": 1, "$advance(s, $phase)": 2}),
    *rules("bool", "enums", {"($phase == $phase)": 1, "($phase != $member)": 1}),
    *rules("bool", "enums", {"($phase is $member)": 1, "($phase in ($member, $member))": 1}),
    *rules("int", "enums", {"$phase.value": 1}),
    *leaves("quoted", "", {one_of(('"calm"', '"wild"', '"grim"')): 1}),
    *rules("text", "", {"$quoted": 2, "($quoted if $bool else $quoted)": 1}),
    *leaves("word", "words", {"@word": 4, "s.mood": 2, "$player.mood": 2}),
    *rules("bool", "words", {"($word == $quoted)": 2, "($word != $word)": 1}),
    *rules("bool", "words", {"($word in ($quoted, $quoted))": 1}),
    *rules("int", "words", {"$judge(s, $word)": 2}),
    *leaves("maybe", "optionals", {"@maybe": 5, "s.target": 2}),
    *rules("maybe", "optionals", {"$find(s, $int)": 4, "($int if $bool else None)": 1}),
    *rules("maybe", "optionals tables", {"$chutes.get($int % 9)": 1}),
    *rules("maybe", "optionals generators", {"next(($each_int), None)": 1}),
    *rules("maybe", "optionals keys", {"max($ints, default=None)": 1}),
    *rules("bool", "optionals", {"($maybe is None)": 1, "($maybe is not None)": 1}),
    *rules("bool", "optionals", {"($maybe == $int)": 1}),
    *rules("int", "optionals", {"($maybe or $int)": 1, "$settle(s, $maybe)": 2}),
    *rules("int", "optionals", {"(@maybe1 if @maybe1 is not None else $int)": 4}),
    *rules("int", "optionals errors", {"((None if $rare else $int) + 1)": 0.2}),
]

EXPRESSIONS = NUMBERS + FRACTIONS + TRUTHS + RECORDS + COLLECTIONS + TABLES + CHOICES
