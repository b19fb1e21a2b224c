"""Our words for what numba refuses, each with what to write instead."""

GENERAL = "Keep to numbers, lists, tuples, loops and records."
_ONE_KIND = "Keep to one kind of value, or None."
_NO_GLOBALS = "a global cannot be changed. Keep what changes in the state, or a strategy's memory."
_COUNTING = "Count with row.count(value), or in a list such as [0] * 7."
_NESTED = "Write nested loops, as in: for a in range(5): for b in range(a + 1, 5)."
_NO_TEXT = 'Text can be told, as in tell(game, f"..."), and compared with a Literal.'
_NO_FILES = "Read files and print at the top of the file; in play, use tell(game, ...)."
_KINDS = r"(?P<kinds>.*)"

CAUSES = (
    (r"NameError: name '(?P<name>\w+)' is not defined", "there is nothing called '{name}'."),
    (r"Untyped global name '(?P<name>Counter)'", "compiled code has no Counter. {instead}"),
    (
        r"Untyped global name '(?P<name>[A-Z]\w*)': Cannot determine",
        "compiled code cannot use '{name}'. For a class of your own, use a Record or a NamedTuple; "
        "for fixed data, a dict or a tuple.",
    ),
    (r"Untyped global name '(?P<name>\w+)'", "compiled code cannot use '{name}'. {instead}"),
    (
        r"Function\(<function (?P<name>\w+) at .*\s+>>> \w+\(\w+_row_",
        "NumPy's {name} cannot take a row, only np.array(list(row)). {instead}",
    ),
    (r">>> (i?add|mul)\(.*_row_", "rows cannot be joined or added. Write list(row), or a loop."),
    (r"STORE_GLOBAL|>>> (set|del)item\((Uni)?Tuple", _NO_GLOBALS + " A tuple cannot be, either."),
    (r"attribute '(append|pop|remove|extend|insert|clear|sort)' of type (Uni)?Tuple", _NO_GLOBALS),
    (
        r"Unknown attribute '(?P<name>\w+)' of type Module\(<module '(?P<module>[\w.]+)'",
        "compiled code has no {module}.{name}. {instead}",
    ),
    (
        r"Unknown attribute '(?!bit_)(?P<name>\w+)' of type int64",
        "a whole number has no '{name}'. If it is a card, its figures are in rules.cards[card].",
    ),
    (
        rf"Unknown attribute '(?P<name>\w+)' of type {_KINDS}",
        "in compiled code, {kinds} has no '{name}'. {instead}",
    ),
    (
        rf"Cannot unify {_KINDS} for '(?P<variable>[^\W\d]\w*?)(_v\d+)?[.']",
        "'{variable}' is {kinds} at different times. " + _ONE_KIND,
    ),
    (rf"Cannot unify {_KINDS} for ", "this is {kinds} at different times. " + _ONE_KIND),
    (r"Can't unify return type", "the function returns values of different kinds. " + _ONE_KIND),
    (
        r"literal list|Literal(List|StrKeyDict)|(>>> getitem|getiter with parameters )\(Tuple",
        "the items here are of different kinds. Make them alike: 1.0 beside 2.5, say.",
    ),
    (
        r"imprecise type|Cannot infer the type|list\(undefined\)",
        "nothing is ever put into this, so it has no kind. Append to it in this function; or, for "
        "a row, write row[:] = 0.",
    ),
    (
        r"yield in a closure",
        "a generator can stand only inside sum, any, all, min, max, next, sorted, list or set, in "
        "a function whose source is in a file. Write a list: [... for ...].",
    ),
    (
        r"Cannot capture .* variable '(?P<name>\w+)'|make_function",
        "a function made here uses this function's variables, and is handed on. Move it to the top "
        "of the file, and pass them as arguments.",
    ),
    (
        r"Variable '(?P<name>\w+)' is not defined",
        "'{name}' is read above the line that sets it. Give it a value first.",
    ),
    (
        r"runaway recursion|re-entrant|recursive call",
        "this function calls itself, and has no `return` that does not. Put the case that ends it "
        "first.",
    ),
    (
        r'Cannot bind .* due to "TypeError: (?P<why>.*)"',
        "the call does not fit the function: {why}.",
    ),
    (
        r"Int value is too large",
        "a whole number has 64 bits. Use math.inf, or stay under 9 × 10¹⁸.",
    ),
    (r"op-code encountered: null", "a variable here is not always set. Give it a value first."),
    (r"op_LIST_EXTEND", "this list cannot be written out here. Put it in a variable first."),
    (r"IMPORT_NAME", "an import is inside a function. Move it to the top of the file."),
    (r"MATCH_", "`match` can compare only with single values. Write if and elif."),
    (r"UNPACK_EX", "`first, *rest = ...` cannot be used. Write items[0] and items[1:]."),
    (
        r"exception_match|Exception matching",
        "only `except Exception:` can be used. Test with an if.",
    ),
    (r"format spec|FORMAT_", "compiled code cannot format numbers. " + _NO_TEXT),
    (r"context manager", "`with` cannot be used. " + _NO_FILES),
    (r"del found|DELETE_", "`del` cannot be used on a variable. Leave it out."),
    (
        rf"getiter with parameters \({_KINDS}\)",
        "compiled code cannot loop over {kinds}. " + GENERAL,
    ),
    (
        rf">>> (?P<operation>\w+)\({_KINDS}\)",
        "compiled code has no {operation} for {kinds}. {instead}",
    ),
    (
        rf"Invalid use of .* with parameters \({_KINDS}\)",
        "this call cannot take {kinds}. " + GENERAL,
    ),
)
"""A pattern in numba's message, and what to say. The first that is found is used."""

INSTEAD = {
    "reversed": "Write range(n - 1, -1, -1), or list(items)[::-1].",
    "argmax": "Write row.index(max(row)).",
    "argmin": "Write row.index(min(row)).",
    "tuple": "Write list(...), or each item: (a, b, c).",
    "name": "Compare the member itself; its name can be told in an f-string.",
    "getitem": "Index with a whole number: use // or int().",
    "super": "Call the base's method by another name, or make it a function.",
    "mean": "Write sum(items) / len(items).",
    "bit_count": "Use balance.kit.count_bits.",
    **dict.fromkeys(("Counter", "defaultdict"), _COUNTING),
    **dict.fromkeys(("combinations", "permutations", "product"), _NESTED),
    **dict.fromkeys(("open", "input", "logging", "sys"), _NO_FILES),
    **dict.fromkeys(("format", "upper", "lower", "join", "startswith", "str"), _NO_TEXT),
    **dict.fromkeys(("deepcopy", "copy"), "Use balance.kit.copy(target, source), or list(row)."),
    **dict.fromkeys(("comb", "factorial"), "Work out a list of them at the top of the file."),
}
"""By the name that was refused."""

OPERATORS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"iadd": "+=", "isub": "-=", "imul": "*=", "pow": "**", "neg": "-"},
    **{"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "equal": "==", "unequal": "!="},
    **{"and_": "&", "or_": "|", "xor": "^", "lshift": "<<", "rshift": ">>", "contains": "`in`"},
    **{
        "getitem": "[...]",
        "setitem": "[...] =",
        "static_getitem": "[...]",
        "truth": "test of truth",
    },
}

KINDS = (
    (r"_row_|_list_", "a row"),
    (r"^(write|read|constant)_(\w+)_[0-9a-f]{16}", r"a \2"),
    (r"^Optional", "what may be None"),
    (r"seat_or_seats", "tuples of several lengths (gather the winners in a list)"),
    (r"Tuple", "a tuple"),
    (r"Enum", "a member of an Enum"),
    (r"bool", "True or False"),
    (r"^(Literal\[)?u?int", "a whole number"),
    (r"^float", "a fraction"),
    (r"unicode|\[str\]", "text"),
    (r"list", "a list"),
    (r"array", "an array"),
    (r"^Dict", "a dict"),
    (r"set", "a set"),
    (r"^none", "None"),
)
"""From the names of numba's types."""
