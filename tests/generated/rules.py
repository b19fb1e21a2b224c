"""The notation of the grammar, and the groups of constructs that can be switched off.

A rule is a template of Python that gives one kind of thing, such as `int` or `simple` (a
statement). Its holes name kinds too:

    $int    something of that kind, written by another rule
    @int    a variable of that kind that is in scope
    &int    a new variable, in scope after the template's outermost statement that sets it
    ?int    a new variable, in scope in the body that this line opens, or else below this line

Holes with the same kind and a number, such as `&int1` and `@int1`, get the same text. A line that
is only `$block` becomes a few statements. A template that mentions `s` needs the state in scope.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import dedent

CONSTRUCTS = {
    "floats": "fractions, and math's functions",
    "mixed": "a variable or a choice that is sometimes whole and sometimes a fraction",
    "powers": "**, pow, shifts and divmod",
    "match": "match statements",
    "tuples": "tuples, unpacking and swaps",
    "keywords": "default and keyword arguments",
    "recursion": "functions that call themselves",
    "closures": "nested functions, and lambdas kept in variables",
    "aliases": "variables and functions that give a record or a row of the state",
    "records": "records made in functions",
    "record_arguments": "Piece(a=1)",
    "returned_records": "functions that return a new record",
    "record_lists": "lists of records",
    "lists": "local lists",
    "list_methods": "sorted, and a list's sort, insert, remove and the like",
    "dicts": "local dicts",
    "arrays": "NumPy arrays",
    "comprehensions": "list comprehensions",
    "generators": "generator expressions",
    "shadowing": "a comprehension's or a lambda's variable named as one outside it",
    "keys": "key=, default= and reverse=",
    "slices": "slices of rows",
    "row_methods": "a row's count, index, sort and ==, and list(), any() and the like of a row",
    "row_assignment": "assigning to a whole row or a slice",
    "constants": "global lists and tuples",
    "tables": "global dicts",
    "function_tables": "global tuples and dicts of functions",
    "methods": "a record's methods and properties",
    "defaults": "a record's default values",
    "enums": "Enum fields",
    "words": "Literal fields",
    "optionals": "fields and results that may be None",
}
RISKS = {
    "errors": "seldom, a bad index or key, a division by zero or an overfull field",
    "unset": "variables set on only some paths, and seldom read on another",
    "overflow": "seldom, a number past 64 bits, or past what a fraction holds exactly",
    "negative_powers": "seldom, a negative power",
    "narrow": "seldom, a narrow NumPy number that overflows, or a fraction among whole numbers",
    "infinities": "seldom, an infinity or a NaN",
}
FEATURES = CONSTRUCTS | RISKS

HOLE = re.compile(r"([$@&?])([a-z_]+)(\d?)")


@dataclass(frozen=True)
class Rule:
    """One way to write a kind of thing: a template, or a function of a writer and a scope."""

    kind: str
    form: str | Callable
    weight: float
    needs: frozenset[str]
    is_leaf: bool = False
    """Whether it is still used where an expression is deep enough."""


@dataclass(frozen=True)
class Definition:
    """A global or a method, written when a hole first asks for its kind. The hole gets `NAME`."""

    template: str
    returns: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    owner: str | None = None


def rules(kind, needs, forms, is_leaf=False):
    """A rule for each of `forms`, which maps them to weights. `needs` names features."""
    features = frozenset(needs.split())
    assert features <= FEATURES.keys(), needs
    return [
        Rule(kind, _tidy(form) if isinstance(form, str) else form, weight, features, is_leaf)
        for form, weight in forms.items()
    ]


def leaves(kind, needs, forms):
    return rules(kind, needs, forms, is_leaf=True)


def defined(kind, needs, *templates, returns=None, owner=None, **variables):
    """A rule that gives the name of a definition. `variables` are its named parameters' kinds."""
    options = [Definition(_tidy(each), returns, variables, owner) for each in templates]
    return rules(kind, needs, {lambda writer, scope: writer.name_of(kind, options, scope): 1})


def _tidy(template):
    return dedent(template).strip()
