"""Which of a function's whole numbers are not Python's own, or need not be held whole.

numba widens all to 64 bits. Plain Python keeps a number that came from an `int8` array in 8.
"""

import operator
from typing import Any

import numpy as np
from numba.core import ir, types

from balance.native.forms import CONSTANTS, is_a, is_temporary, operation_of

_ARITHMETIC = ("binop", "inplace_binop", "unary")
_LOW_BITS_SUFFICE = (
    *(operator.add, operator.sub, operator.mul, operator.lshift),
    *(operator.and_, operator.or_, operator.xor),
)
_COMPARISONS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)


class Widths:
    def __init__(self, function: Any, typemap: Any) -> None:
        self._typemap = typemap
        self._sources: dict[str, list[Any]] = {}
        for block in function.blocks.values():
            for statement in block.find_insts(ir.Assign):
                self._sources.setdefault(statement.target.name, []).append(statement.value)
        self._has_short_range = types.range_iter32_type in typemap.values()
        self._numpys: dict[str, np.dtype] = {}
        while self._spread():
            pass
        self._masked: set[int] = set()
        for values in self._sources.values():
            for value in values:
                if self._is_mask(value):
                    self._mask(value.lhs)
                    self._mask(value.rhs)

    @staticmethod
    def dtype(kind: Any) -> np.dtype:
        return np.dtype(bool if isinstance(kind, types.Boolean) else str(kind))

    def _spread(self) -> bool:
        before = dict(self._numpys)
        for name, values in self._sources.items():
            if isinstance(self._typemap[name], types.Integer | types.Boolean):
                found = [self._numpys.get(name), *(self._of(name, value) for value in values)]
                if known := [each for each in found if each is not None]:
                    self._numpys[name] = min(known, key=lambda each: each.itemsize)
        return before != self._numpys

    def _of(self, name: str, value: Any) -> np.dtype | None:
        kind = self._typemap[name]
        if isinstance(value, ir.Var):
            return self._numpys.get(value.name)
        if isinstance(value, ir.Expr) and value.op in _ARITHMETIC:
            return self._of_arithmetic(value)
        is_read = isinstance(value, ir.Expr) and value.op.endswith("getitem")
        if is_read and isinstance(self._typemap[value.value.name], types.Array):
            return self.dtype(kind)
        if isinstance(kind, types.Literal | types.Boolean) or self._is_huge(value):
            return None
        if kind == types.int32 and self._has_short_range:
            return None
        return None if str(kind) == "int64" else self.dtype(kind)

    def _of_arithmetic(self, expression: Any) -> np.dtype | None:
        given = expression.list_vars()
        known = [self._numpys[each.name] for each in given if each.name in self._numpys]
        if not known or operation_of(expression) is operator.not_:
            return None
        if operation_of(expression) in _COMPARISONS:
            return np.dtype(bool)
        result = np.result_type(*known)
        is_truths = all(isinstance(self._typemap[each.name], types.Boolean) for each in given)
        return np.dtype(np.int64) if result.kind == "b" and not is_truths else result

    def is_from_numpy(self, variable: Any) -> bool:
        return variable.name in self._numpys

    def is_numpys(self, *given: Any) -> bool:
        """Whether any of these is NumPy's unsigned 64-bit number, which is meant to wrap."""
        return any(self._numpys.get(each.name, "") == np.dtype(np.uint64) for each in given)

    def narrow(self, expression: Any) -> np.dtype | None:
        """The type, if it is under 64 bits, in which NumPy would give this expression's result."""
        if expression.op not in _ARITHMETIC or operation_of(expression) in _COMPARISONS:
            return None
        found = self._of_arithmetic(expression)
        return found if found is not None and found.itemsize < 8 and found.kind != "f" else None

    def _constant(self, variable: Any) -> Any:
        values = self._sources.get(variable.name, [])
        if len(values) == 1 and isinstance(values[0], ir.Var):
            return self._constant(values[0])
        is_constant = len(values) == 1 and isinstance(values[0], CONSTANTS)
        return values[0].value if is_constant and type(values[0].value) is int else None

    def _is_huge(self, value: Any) -> bool:
        held = value.value if isinstance(value, CONSTANTS) else None
        return type(held) is int and held >= 1 << 63

    def is_huge(self, *given: Any) -> bool:
        """Whether any of these is a constant that fits 64 bits only without a sign."""
        return any((self._constant(each) or 0) >= 1 << 63 for each in given)

    def is_masked(self, expression: Any) -> bool:
        """Whether only its low bits are used, as in `(a * b + c) & 0xFFFF`, so that it may wrap."""
        return id(expression) in self._masked

    def _is_mask(self, value: Any) -> bool:
        if not (isinstance(value, ir.Expr) and value.op == "binop"):
            return False
        left, right = self._constant(value.lhs), self._constant(value.rhs)
        if value.fn is operator.mod:
            return right is not None and 0 < right < 1 << 63 and right.bit_count() == 1
        masks = [each for each in (left, right) if each is not None and 0 <= each < 1 << 63]
        return value.fn is operator.and_ and bool(masks)

    def _mask(self, variable: Any) -> None:
        values = self._sources.get(variable.name, [])
        if not is_temporary(variable) or len(values) != 1 or not is_a(values[0], "binop"):
            return
        if values[0].fn in _LOW_BITS_SUFFICE:
            self._masked.add(id(values[0]))
            self._mask(values[0].lhs)
            if values[0].fn is not operator.lshift:
                self._mask(values[0].rhs)
