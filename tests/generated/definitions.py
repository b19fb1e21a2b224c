"""The grammar of functions, methods and global tables, and the records that a program declares."""

from textwrap import indent

from tests.generated.rules import defined


def _function(parameters, *body):
    return "\n    ".join((f"def NAME({parameters}):", *body))


def _usual(kind, needs, parameters, returns, **variables):
    template = _function(parameters, "$block", f"return ${returns}")
    return defined(kind, needs, template, returns=returns, **variables)


FUNCTIONS = [
    *_usual("scorer", "", "s, ?int", "int"),
    *_usual("rater", "", "s, ?piece, ?row", "int"),
    *_usual("ratio", "floats", "s, ?float", "float"),
    *_usual("split", "tuples", "s, ?int", "pair"),
    *_usual("folder", "lists", "s, ?list", "int"),
    *_usual("advance", "enums", "s, ?phase", "phase"),
    *_usual(
        "bonus",
        "keywords",
        "s, base, extra=$digit, twice=False",
        "int",
        base="int",
        extra="int",
        twice="bool",
    ),
    *defined("weigher", "", _function("?int1", "return (@int1 * $positive + $int) % $positive")),
    *defined("action", "", _function("s, ?player, ?int", "$block", "$effect")),
    *defined(
        "current",
        "aliases",
        _function("s", "return s.players[s.luck % 2]"),
        _function("s", "return s.players[s.x % 2]"),
    ),
    *defined(
        "pick",
        "aliases",
        _function("s, ?int", "if $bool:", "    return $piece", "return s.pieces[@int % 3]"),
    ),
    *defined("shelf", "aliases", _function("s, ?int", "$effect", "return $row")),
    *defined(
        "make",
        "records returned_records",
        _function(
            "s, ?int", "?piece1 = $new_piece", "@piece1.a = $int", "$block", "return @piece1"
        ),
        returns="piece",
    ),
    *defined(
        "recurse",
        "recursion",
        _function(
            "s, ?counter1, ?int",
            "if @counter1 <= 0:",
            "    return $int",
            "$effect",
            "return NAME(s, @counter1 - 1, $int) + $int",
        ),
        _function(
            "s, ?counter1, ?int1",
            "if @counter1 > 0:",
            "    @int1 += NAME(s, @counter1 - 1, $int) - NAME(s, @counter1 - 2, $int)",
            "return @int1",
        ),
    ),
    *defined(
        "find",
        "optionals",
        _function("s, ?int", "for ?int in $ints:", "    if $bool:", "        return $int"),
        _function("s, ?int", "if $bool:", "    return None", "$effect", "return $int"),
    ),
    *defined(
        "settle",
        "optionals",
        _function("s, ?maybe1", "if @maybe1 is None:", "    return $int", "return @maybe1 + $int"),
    ),
    *defined(
        "judge",
        "words",
        _function("s, ?word", "if @word == $quoted:", "    $block", "return $int"),
        returns="int",
    ),
]

METHODS = [
    *defined(
        "worth",
        "methods",
        "@property\n" + _function("self", "return self.a + $int"),
        owner="Piece",
        self="piece",
    ),
    *defined(
        "gain",
        "methods",
        _function("self, ?int1", "$effect", "return (self.score + @int1) % $positive"),
        _function("self, ?int1", "return self.tokens[@int1 % 3] - $int"),
        owner="Player",
        self="player",
    ),
    *defined(
        "tally",
        "methods",
        _function("self, ?int", "s = self", "$block", "return $int"),
        returns="int",
        owner="State",
    ),
]

GLOBALS = [
    *defined("limit", "constants", "NAME = $input"),
    *defined(
        "series",
        "constants",
        "NAME = [$input, $digit, $digit, $input]",
        "NAME = ($digit, $input, $digit)",
    ),
    *defined(
        "board",
        "constants",
        "NAME = [[$digit, $digit, $input], [$input, $digit, $digit]]",
        "NAME = (($digit, $digit, $input), ($input, $digit, $digit))",
    ),
    *defined(
        "chutes",
        "tables",
        "NAME = {2: $input, 0: $input, 1: $input, $positive: $input}",
        "NAME = {0: $input, 1: $input, 2: $input, -7: $digit, 1000: $digit}",
    ),
    *defined("odds", "tables floats", "NAME = {0: $fraction, 1: $fraction, 2: $fraction}"),
    *defined("steps", "tables", "NAME = {1: ($digit, -1), 0: (0, $input), 2: ($digit, $digit)}"),
    *defined("walls", "tables", "NAME = {(0, 1): $input, (0, 0): $input, (2, $index): $input}"),
    *defined("roads", "tables", "NAME = {0: [$digit], 1: [$digit, 0, $digit], 2: [1, $input]}"),
    *defined("prices", "tables", 'NAME = {"wild": $input, "calm": $input, "grim": $input}'),
    *defined(
        "costs", "tables enums", "NAME = {Phase.END: $input, Phase.DRAW: 2, Phase.PLAY: $input}"
    ),
    *defined(
        "effects",
        "function_tables",
        "NAME = ($scorer, $scorer)",
        "NAME = {1: $scorer, 0: note}",
        "NAME = [lambda s, v: v + $int, $scorer]",
    ),
    *defined(
        "phase_effects",
        "function_tables enums",
        "NAME = {Phase.DRAW: $scorer, Phase.PLAY: note, Phase.END: $scorer}",
    ),
]

DEFINITIONS = FUNCTIONS + METHODS + GLOBALS

# Each field's declaration, the feature that it needs, and the defaults that it may have.
_PHASE = ("phase: Phase", "enums", ("Phase.PLAY", "Phase.END"))
_MOOD = ('mood: Literal["calm", "wild", "grim"]', "words", ('"wild"', '"grim"'))
_FIELDS = {
    "Piece": (
        ("a: int", None, ("1", "-4")),
        ("b: int", None, ("7",)),
        ("alive: bool", None, ("True",)),
        ("weight: float", "floats", ("0.5", "2")),
    ),
    "Player": (
        ("score: int", None, ("20",)),
        ("tokens = balance.row(int, 3)", None, ()),
        ("piece: Piece", None, ()),
        _PHASE,
        _MOOD,
    ),
    "State": (
        ("luck: int", None, ()),
        ("trace: int", None, ()),
        ("x: int", None, ("3",)),
        ("y: int", None, ("-2",)),
        ("flag: bool", None, ("True",)),
        ("small: int = field(np.int8)", None, ()),
        ("bytes = balance.row(np.uint8, 3)", None, ()),
        ("dice = balance.row(int, 5)", None, ()),
        ("grid = balance.row(int, 2, 4)", None, ()),
        ("pieces = balance.row(Piece, 3)", None, ()),
        ("players = balance.row(Player, 2)", None, ()),
        ("rate: float", "floats", ("1.5",)),
        ("single: float = field(np.float32)", "floats", ()),
        ("target: int | None", "optionals", ("None", "0", "4")),
        _PHASE,
        _MOOD,
    ),
}


def record_classes(writer):
    """Each class's text, with its fields in any order and the methods that `writer` wrote."""
    for name, fields in _FIELDS.items():
        lines = []
        for line, needs, defaults in writer.random.sample(fields, len(fields)):
            if needs is None or needs in writer.features:
                has_default = "defaults" in writer.features and writer.random.random() < 0.5
                default = writer.random.choice(defaults) if defaults and has_default else None
                lines.append(f"{line} = {default}" if default else line)
        body = "\n\n".join(["\n".join(lines), *writer.definitions[name]])
        yield f"class {name}(balance.Record):\n{indent(body, '    ')}"
