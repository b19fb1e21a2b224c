"""Writes code by filling the holes of rules chosen at random."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from textwrap import indent

from tests.generated.rules import HOLE

EXPRESSION_DEPTH = 2
COMPOUND_CHANCES = (0.4, 0.25)
"""The chance of a statement with a body, by how many it is inside."""
LOOP_REPEATS = 5
"""About how often a loop's body runs."""
MOST_STEPS = 4000
"""Roughly, the most work that one call may add to a run."""
MOST_FUNCTIONS = 6
MOST_OPEN_DEFINITIONS = 2

_USES_STATE = re.compile(r"\bs\b")


class NoFit(Exception):
    """This rule cannot be used here, so another is tried."""


@dataclass(frozen=True)
class Scope:
    """What code may use at one place. Variables are `(name, kind)`, the newest last."""

    variables: tuple[tuple[str, str], ...] = ()
    has_state: bool = False
    returns: str | None = None
    in_loop: bool = False
    nesting: int = 0
    repeats: int = 1
    depth: int = EXPRESSION_DEPTH

    def plus(self, variables):
        return replace(self, variables=(*self.variables, *variables))

    def names(self, kind):
        return [name for name, its_kind in self.variables if its_kind == kind]

    def repeated(self):
        return replace(self, repeats=self.repeats * LOOP_REPEATS)

    def inside(self, header):
        """The scope of the body that the line `header` opens."""
        if header.startswith(("for ", "while ")):
            return replace(self.repeated(), in_loop=True)
        return self.repeated() if header.startswith("def ") else self


class Writer:
    """Writes one program. `definitions` has what it needs, by class, with None for globals."""

    def __init__(self, random, grammar, features):
        self.random, self.features = random, features
        self.definitions = defaultdict(list)
        self._rules = defaultdict(list)
        for rule in grammar:
            if rule.needs <= features:
                self._rules[rule.kind].append(rule)
        self._named = Counter()
        self._steps_of = defaultdict(dict)
        self._steps = self._functions = self._open_definitions = 0

    def write(self, kind, scope):
        """An expression, or a part of one."""
        rules = self._rules[kind]
        if scope.depth <= 0 or self.random.random() < 0.2:
            rules = [rule for rule in rules if rule.is_leaf] or rules
        self._steps += scope.repeats

        def follow(rule):
            if callable(rule.form):
                return rule.form(self, scope)
            return self._fill(rule.form, replace(scope, depth=scope.depth - 1), {})[0]

        return self._first_that_fits(rules, scope, follow)

    def block(self, scope, count):
        """The lines of `count` statements, and of more that let their variables be seen."""
        lines, known = [], len(scope.variables)
        chance = COMPOUND_CHANCES[scope.nesting] if scope.nesting < len(COMPOUND_CHANCES) else 0
        scope = replace(scope, nesting=scope.nesting + 1)
        for _ in range(count):
            kind = "compound" if self.random.random() < chance else "simple"
            written, scope = self._statement(kind, scope)
            lines += written
        for variable in scope.variables[known:]:
            if self._rules[kind := f"seen_{variable[1]}"] and self.random.random() < 0.8:
                lines.append(self.write(kind, replace(scope, variables=(variable,))))
        return lines

    def new_name(self, kind):
        self._named[kind] += 1
        return f"{kind}_{self._named[kind]}"

    def name_of(self, kind, options, scope):
        """The name of a definition of this kind, old or new, that is cheap enough to use here."""
        steps_of = self._steps_of[kind]
        is_function = options[0].template.startswith(("def ", "@property"))
        has_room = not is_function or (
            self._functions < MOST_FUNCTIONS and self._open_definitions < MOST_OPEN_DEFINITIONS
        )
        if has_room and (not steps_of or self.random.random() < 0.2):
            self._functions += is_function
            name = self.new_name(kind) if is_function else self.new_name(kind).upper()
            steps_of[name] = self._define(name, self.random.choice(options))
        names = [name for name, steps in steps_of.items() if steps * scope.repeats <= MOST_STEPS]
        if not names:
            raise NoFit
        name = self.random.choice(names)
        self._steps += steps_of[name] * scope.repeats
        return name

    def _define(self, name, definition):
        """Write a definition, and return about how many steps a use of it takes."""
        template = definition.template.replace("NAME", name)
        decorator = "@property\n" if template.startswith("@property") else ""
        scope = Scope(
            tuple(definition.variables.items()),
            has_state=bool(_USES_STATE.search(template)),
            returns=definition.returns,
            nesting=min(self._open_definitions + self.random.randrange(2), 2),
        )
        steps_outside, self._steps = self._steps, 0
        self._open_definitions += 1
        try:
            lines, _ = self._lines(template.removeprefix(decorator).splitlines(), scope, {}, [])
            self.definitions[definition.owner].append(decorator + "\n".join(lines))
            return self._steps // LOOP_REPEATS
        finally:
            self._steps = steps_outside
            self._open_definitions -= 1

    def _first_that_fits(self, rules, scope, follow):
        for rule in sorted(rules, key=lambda rule: self.random.expovariate(rule.weight)):
            if callable(rule.form) or self._may_fit(rule.form, scope):
                try:
                    return follow(rule)
                except NoFit:
                    continue
        raise NoFit

    def _may_fit(self, template, scope):
        """Rules out most misfits before any of their holes is filled."""
        if not scope.has_state and _USES_STATE.search(template):
            return False
        for sign, kind, _ in HOLE.findall(template):
            if sign == "$" and kind != "block" and not self._rules[kind]:
                return False
            is_own = f"&{kind}" in template or f"?{kind}" in template
            if sign == "@" and not is_own and not scope.names(kind):
                return False
        return True

    def _statement(self, kind, scope):
        def follow(rule):
            return self._lines(rule.form.splitlines(), scope, {}, [])

        return self._first_that_fits(self._rules[kind], scope, follow)

    def _lines(self, template, scope, labelled, exported):
        """The filled lines, and the scope after them. `exported` gathers the `&` variables."""
        lines = []
        for line, body in _with_bodies(template):
            if line == "$block":
                lines += self.block(scope, self.random.randint(1, 3))
                continue
            text, new = self._fill(line, scope, labelled)
            lines.append(text)
            exported_here = new["&"]
            if body:
                inner = scope.inside(line).plus(new["?"])
                written, _ = self._lines(body, inner, labelled, exported_here)
                lines += [indent(each, "    ") for each in written]
            else:
                scope = scope.plus(new["?"])
            exported += exported_here
            if not any(each.startswith(("else", "elif")) for each in template):
                scope = scope.plus(exported_here)
        return lines, scope.plus(each for each in exported if each not in scope.variables)

    def _fill(self, line, scope, labelled):
        """One line with its holes filled, and its new variables by their sign."""
        new = {"&": [], "?": []}

        def text_for(hole):
            sign, kind, label = hole.groups()
            if label and (kind, label) in labelled:
                return labelled[kind, label]
            if sign == "$":
                text = self.write(kind, scope)
            elif sign == "@":
                text = self._variable(kind, scope)
            else:
                text = self.new_name(kind)
                new[sign].append((text, kind))
            labelled[kind, label] = text
            return text

        return HOLE.sub(text_for, line), new

    def _variable(self, kind, scope):
        """Mostly a recent one, so that a loop's or a function's own variables are used."""
        names = scope.names(kind)
        if not names:
            raise NoFit
        return names[-1] if self.random.random() < 0.4 else self.random.choice(names)


def _with_bodies(lines):
    """Each unindented line, with the lines of its body moved out one level."""
    found = []
    for line in lines:
        if line.startswith(" "):
            found[-1][1].append(line[4:])
        else:
            found.append((line, []))
    return found
